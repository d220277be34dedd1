/** The comments in which a browser's Save command and the SingleFile extension note where a page came from. */
const SAVED_FROM = /<!--\s*saved from url=\(\d+\)(\S+?)\s*-->|<!--\s*(?:Page saved with|Archive processed by) SingleFile\s+url: (\S+)/;
/** Both comments stand before the head. */
const SEARCHED_LENGTH = 8192;

/** The endings that browsers give, in each language, to the folder that holds a saved page's images and frames. */
export const ASSETS_ENDING: string =
  "(?:[_.]files|-Dateien|-filer|_(?:fichiers|bestanden|file|archivos|tiedostot|pliki|soubory|elemei|ficheiros|arquivos|dosyalar|datoteke|fitxers|failid|fails|bylos|fajlovi|fitxategiak))";

const LOCAL_COPY = new RegExp(`^(?:\\./)?[^/?#:]+${ASSETS_ENDING}/[^/]+$`);

export function savedAddress(source: string): string | undefined {
  const found = SAVED_FROM.exec(source.slice(0, SEARCHED_LENGTH));
  return found?.[1] ?? found?.[2];
}

/** Whether a browser rewrote a link to point at its own copy of a file. The address that the link had is lost. */
export function isLocalCopy(link: string, source: string): boolean {
  return LOCAL_COPY.test(link) && savedAddress(source) !== undefined;
}
