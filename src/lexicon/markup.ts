function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/** The words of class names and ids. Developers write them in English, whatever the page's language. */
export const MARKUP = {
  /** What state an element is in. */
  state: words(`active inactive selected current open opened closed collapsed expanded hover focus focused checked disabled visible
    hidden show shown loaded loading lazy lazyload lazyloaded lazyloading odd even first last alt alternate featured highlight highlighted
    placeholder seen sticky pinned unread visited animated initialized ready sorting sorted online offline`),

  /** Boxes that could hold anything. */
  layout: words(`container wrapper wrap inner outer row rows col cols column columns grid layout box block section module component
    widget element holder area region group panel cell main site page fluid content contents body wp has js l o c app root next nuxt
    gatsby mui`),

  /** How an element looks: the vocabulary of utility frameworks, and of hand-made helpers like them. */
  style: words(`xs sm md lg xl xxl small medium large big tiny mini wide narrow full half auto none left right top bottom center
    centered middle start end between around bold semibold italic light dark normal regular uppercase lowercase capitalize underline
    nowrap truncate white black gray grey red green blue yellow orange primary secondary muted flex inline relative absolute fixed static
    clear clearfix cf float pull push align aligncenter alignleft alignright alignnone justify margin padding border bordered rounded
    shadow color background bg font size width height style styled unstyled mobile desktop tablet print only responsive striped default
    antialiased prose`),

  /** Words that may tell elements apart, but that nobody would call a field by. */
  vague: words(`item items field fields views view value text link links list info data detail details meta entry single card tile
    header footer line icon button btn custom extra heading headings styles div span table node label the base typography click result
    results listing product post ellipsis clamp`),

  /** What a field is often called, beside the fields that every language has words for. */
  role: words(`votes reviews comments seller sku badge status venue salary duration caption role phone isbn publisher artist genre
    year model subject updated tagline logo avatar cover poster`),

  /** What the records of a list are often called. */
  record: words(`product result post article review comment message job event story book listing offer quote question recipe movie
    video course property`),

  /** What the items of a list of values are often called. */
  item: words(`feature highlight benefit tag genre category topic author ingredient instruction direction step note requirement skill
    answer question track`),

  /** The keys of a JSON object that is one name with its value. */
  pairName: words("name key label title code type id attribute property field caption k n"),
  pairValue: words("value values val text content data amount display v"),
  /** The keys of a JSON record that say what kind of thing it is. */
  kindKeys: ["__typename", "@type", "type", "kind"],
  /** The offers that schema.org says can be bought now. */
  inStock: ["InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly"],

  label: words("label key term lbl"),
  /** An item of a list that heads those after it. */
  groupHeading: words("section group header heading subhead subheading divider"),
  carousel: words("carousel slider swiper slick"),
  pager: words("pagination pager paging paginator paginate pages pagenav"),
  badge: words("badge flag tag pill"),
  /** These may also name a part of a value. */
  maybeBadge: words("label tag chip flag flair marker status promo"),
  /** A class that ends in a rating's figure, as `stars-45` does. */
  ratingClass: words("star rating rate score bubble"),
  /** Boilerplate that an error page often lacks. */
  contentOnly: words("side related crumb comment"),
  /** Rows of icons that give a rating, and the icons in them that do not count. */
  scale: words("star rating rate score grade level difficult bubble heart dot pip chili chilli pepper flame stern etoile estrella"),
  unfilled: words("empty off inactive grey gray muted outline blank disabled unfilled border"),
  /** How a search page marks the words that were looked for. */
  highlight: words("highlight hilite match search keyword term query brand"),
  /** Entries that a list keeps at its top, and those that are like all others but for their state. */
  pinned: words("sticky pinned"),
  /** A card that advertises something, among the cards of a list. */
  promotion: words("promo promotion banner campaign"),
  offer: words("sale sold new"),
  /** The number of the page that is being shown, in a pager. */
  currentPage: words("current active selected"),
  disabled: words("disabled"),
  forward: words("next right forward"),
  /** Values of `og:type` for a page about one thing. */
  subjectType: words("article product recipe book video"),
  /** What the paragraphs of a text are called. */
  prose: words("body text article"),
  /** Who is behind a record. Such a text is never its title. */
  maker: words("author user brand company"),
  byline: words("byline author"),
  /** Pictures that stand for somebody. */
  emblem: words("avatar logo"),
  /** Pictures that decorate. */
  icon: words("icon sprite spacer pixel flag star stars rating badge"),
} as const;

/** Classes that hide an element, from everyone or from all but screen readers. */
export const HIDING_CLASSES = words("hidden hide d-none is-hidden invisible sr-only visually-hidden visuallyhidden screen-reader-text");
