import { crc32, deflateRawSync } from "node:zlib";

const numbers = (width: 2 | 4, ...values: number[]) =>
  Buffer.concat(values.map((value) => Buffer.from(new Uint32Array([value]).buffer, 0, width)));

/** A zip file with these files, in this order. */
export function zip(files: Record<string, string | Uint8Array>, { stored = false } = {}): Buffer {
  const [bodies, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const packed = stored ? plain : deflateRawSync(plain);
    const common = [
      numbers(2, 20, 0, stored ? 0 : 8, 0, 0x21),
      numbers(4, crc32(plain), packed.length, plain.length),
      numbers(2, name.length, 0),
    ];
    const body = Buffer.concat([Buffer.from("PK\x03\x04"), ...common, name, packed]);
    directory.push(Buffer.concat([Buffer.from("PK\x01\x02"), numbers(2, 20), ...common, numbers(2, 0, 0, 0), numbers(4, 0, offset), name]));
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    Buffer.from("PK\x05\x06"),
    numbers(2, 0, 0, bodies.length, bodies.length),
    numbers(4, listing.length, offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...bodies, listing, ...end]);
}
