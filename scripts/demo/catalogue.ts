export interface Tea {
  readonly name: string;
  readonly origin?: string;
  readonly price: number;
  readonly kind: string;
  readonly water: number;
  readonly minutes: number;
  readonly notes: string;
}

type Row = readonly [name: string, origin: string | undefined, price: number, kind: string, water: number, minutes: number, notes: string];

const ROWS: readonly Row[] = [
  ["Sencha", "Shizuoka, Japan", 12.5, "Green", 75, 2, "Grassy and bright, with a sweet finish."],
  ["Dragon Well", "Hangzhou, China", 18, "Green", 80, 3, "Flat, pan-fired leaves that taste of chestnut."],
  ["Genmaicha", "Kyoto, Japan", 8.4, "Green", 85, 2, "Green tea with toasted rice, good with a meal."],
  ["Gyokuro", "Uji, Japan", 29, "Green", 55, 2, "Grown in the shade, and as rich as a broth."],
  ["House Blend", undefined, 6.9, "Black", 100, 4, "Our everyday tea, strong enough for milk."],
  ["Jasmine Pearls", "Fujian, China", 16.75, "Green", 80, 3, "Rolled by hand and scented over five nights."],
  ["Iron Goddess", "Anxi, China", 17.5, "Oolong", 95, 3, "Tight green knots that smell of orchids."],
  ["Big Red Robe", "Wuyi, China", 26, "Oolong", 95, 4, "Roasted over charcoal, dark and mineral."],
  ["Dong Ding", "Nantou, Taiwan", 15.2, "Oolong", 90, 3, "Nutty and smooth, and good for many infusions."],
  ["Ali Shan", "Chiayi, Taiwan", 23.8, "Oolong", 90, 4, "A creamy tea from above the clouds."],
  ["First Flush", "Darjeeling, India", 21.4, "Black", 85, 3, "The spring's first leaves, light and floral."],
  ["Golden Tips", "Assam, India", 11.9, "Black", 100, 4, "Malty and full, made for the morning."],
  ["Keemun", "Anhui, China", 13.6, "Black", 95, 4, "Gentle, with a hint of cocoa and smoke."],
  ["Smoky Caravan", undefined, 9.3, "Black", 100, 5, "Three teas and a trace of pine fire."],
  ["Silver Needle", "Fuding, China", 31, "White", 80, 5, "Nothing but buds, soft as melon."],
  ["White Peony", "Zhenghe, China", 14.25, "White", 85, 4, "A bud and two leaves, with notes of hay and honey."],
  ["Hojicha", "Nara, Japan", 7.8, "Green", 90, 2, "Roasted stems, mild enough for the evening."],
  ["Uva Highlands", "Badulla, Sri Lanka", 10.45, "Black", 100, 3, "Brisk and coppery, with a cool edge."],
];

export const TEAS: readonly Tea[] = ROWS.map(([name, origin, price, kind, water, minutes, notes]) => ({
  name,
  origin,
  price,
  kind,
  water,
  minutes,
  notes,
}));

export function pathOf({ name }: Tea): string {
  return `/teas/${name.toLowerCase().replaceAll(" ", "-")}`;
}
