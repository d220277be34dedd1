import { isList, isRecord, member, type Json, type JsonObject } from "../../common/json.ts";
import { keysOf, objectsIn } from "./values.ts";

const ID_KEYS = ["id", "_id", "uid", "uuid", "pk", "key", "slug"];

function idText(value: Json | undefined): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

/** Whether an object only points at another. */
export function isReference(object: JsonObject): boolean {
  return (Object.hasOwn(object, "@id") || Object.hasOwn(object, "__ref")) && Object.keys(object).length === 1;
}

/** The members of a collection by their ids: an object's keys, or the `id` of an array's members. */
function byId(collection: Json | undefined): Map<string, Json> {
  if (isRecord(collection)) return new Map(keysOf(collection).map((key) => [key, collection[key] ?? null]));
  const items = isList(collection) ? collection : [];
  const key = ID_KEYS.find((name) => member(items[0], name) !== undefined) ?? "id";
  return new Map(items.toReversed().flatMap((item) => [idText(member(item, key)) ?? []].flat().map((id) => [id, item] as const)));
}

/** Finds what the references in some JSON lead to. Its tables are made when a reference is first followed. */
export class References {
  private readonly roots: () => readonly Json[];
  private objects: readonly JsonObject[] | undefined;
  private nodes: Map<string, JsonObject> | undefined;
  private stored: Map<string, Json> | undefined;
  private readonly collections = new Map<string, Map<string, Json>>();

  constructor(roots: () => readonly Json[]) {
    this.roots = roots;
  }

  private all(): readonly JsonObject[] {
    return (this.objects ??= this.roots().flatMap(objectsIn));
  }

  /** JSON-LD may describe one node in several objects with the same `@id`. */
  node(id: string): JsonObject | undefined {
    if (!this.nodes) {
      const parts = new Map<string, [string, Json][]>();
      for (const object of this.all().toReversed()) {
        const own = object["@id"];
        if (typeof own !== "string") continue;
        const entries = parts.get(own) ?? [];
        for (const entry of Object.entries(object)) entries.push(entry);
        parts.set(own, entries);
      }
      this.nodes = new Map([...parts].map(([own, entries]) => [own, Object.fromEntries(entries)]));
    }
    return this.nodes.get(id);
  }

  /** What a value refers to, by JSON-LD's `@id` or by the `__ref` of Apollo's and Relay's caches. */
  target(value: Json): Json | undefined {
    const id = member(value, "@id");
    if (typeof id === "string") return this.node(id);
    const key = member(value, "__ref") ?? (member(value, "type") === "id" ? member(value, "id") : undefined);
    if (typeof key !== "string") return undefined;
    this.stored ??= new Map(this.all().flatMap((object) => Object.entries(object).filter(([, inner]) => isRecord(inner))));
    return this.stored.get(key);
  }

  /** The member that has an id, in the first collection of a name that has one. */
  lookUp(name: string, id: Json): Json | undefined {
    let members = this.collections.get(name);
    if (!members) {
      const entries = this.all().flatMap((object) => (Object.hasOwn(object, name) ? [...byId(object[name])] : []));
      members = new Map(entries.filter(([, found]) => isRecord(found) || typeof found === "string").toReversed());
      this.collections.set(name, members);
    }
    const key = idText(id) ?? idText(member(id, "id"));
    return key === undefined ? undefined : members.get(key);
  }
}
