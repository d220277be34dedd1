import type { Language } from "./language.ts";

/** Languages of which only the words that a crawl depends on are known. One that grows gets a file of its own. */
export const OTHER_LANGUAGES: Readonly<Record<string, Language>> = {
  Chinese: { advert: "广告, 廣告", nextPage: "下一页, 下一頁, 后页", loading: "加载中" },
  Czech: { advert: "reklama", nextPage: "další, další stránka", loading: "načítání" },
  Danish: { nextPage: "næste, næste side", loading: "indlæser" },
  Japanese: { advert: "広告", nextPage: "次へ, 次のページ", loading: "読み込み中" },
  Russian: { advert: "реклама", nextPage: "далее, дальше, следующая, вперёд, вперед", loading: "загрузка" },
  Swedish: { advert: "annons, sponsrad", nextPage: "nästa, nästa sida", loading: "laddar" },
};
