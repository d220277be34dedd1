import type { Language } from "./language.ts";

/** Languages of which only a few words are known, by their codes. One that grows gets a file of its own. */
export const OTHER_LANGUAGES: Readonly<Record<string, Language>> = {
  zh: { advert: "广告, 廣告", nextPage: "下一页, 下一頁, 后页", loading: "加载中", yes: "是, 有", no: "否, 無" },
  cs: { advert: "reklama", nextPage: "další, další stránka", loading: "načítání" },
  da: { nextPage: "næste, næste side", loading: "indlæser", and: "og" },
  sv: { advert: "annons, sponsrad", nextPage: "nästa, nästa sida", loading: "laddar", and: "och", to: "till" },
  ja: {
    advert: "広告",
    nextPage: "次へ, 次のページ",
    loading: "読み込み中",
    inStock: "在庫あり",
    outOfStock: "在庫なし, 売り切, 売切",
    yes: "はい",
    no: "いいえ",
  },
  ru: {
    advert: "реклама",
    nextPage: "далее, дальше, следующая, вперёд, вперед",
    loading: "загрузка",
    inStock: "в наличии",
    outOfStock: "нет в наличии",
    yes: "да",
    no: "нет",
    and: "и",
    to: "до",
    upTo: "до",
    atLeast: "от",
  },
};
