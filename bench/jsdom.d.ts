// The little of jsdom that is used. Its own types would make the browser's globals visible to all of src.
declare module "jsdom" {
  export interface DomNode {
    append(...nodes: (DomNode | string)[]): void;
    setAttribute(name: string, value: string): void;
    remove(): void;
  }
  export interface DomDocument extends DomNode {
    readonly documentElement: DomNode;
    createElement(tag: string): DomNode;
    createElementNS(namespace: string, tag: string): DomNode;
  }
  export class JSDOM {
    constructor(html: string);
    readonly window: {
      readonly document: DomDocument;
      readonly Node: unknown;
      readonly NodeList: unknown;
      readonly HTMLCollection: unknown;
    };
  }
}
