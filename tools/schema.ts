/**
 * The part of JSON Schema in which tools are described. Every host and model endpoint reads it.
 *
 * @module
 */

/** Describes one value. With neither `type` nor `oneOf`, any value fits. */
export interface Schema {
  /** The value's JSON type. */
  readonly type?: "string" | "integer" | "boolean" | "array" | "object";
  /** What the model reads about it. */
  readonly description?: string;
  /** The only strings allowed. */
  readonly enum?: readonly string[];
  /** An array's items. */
  readonly items?: Schema;
  /** An object's fields. */
  readonly properties?: Properties;
  /** The fields that an object must have. */
  readonly required?: readonly string[];
  /** Whether other fields are passed on to the tool instead of being refused. */
  readonly additionalProperties?: boolean;
  /** Forms of different types, of which the value has one. */
  readonly oneOf?: readonly Schema[];
}

/** An object's fields, by name. */
export type Properties = Readonly<Record<string, Schema>>;

/** Describes a tool's arguments. */
export interface ObjectSchema extends Schema {
  /** Always an object. */
  readonly type: "object";
  /** The arguments. */
  readonly properties: Properties;
}

interface Primitives {
  string: string;
  integer: number;
  boolean: boolean;
}

/** The type of the values that a schema describes. */
export type ValueOf<Form> = Form extends { enum: readonly (infer Choice)[] } ? Choice
  : Form extends { type: infer Name extends keyof Primitives } ? Primitives[Name]
  : Form extends { items: infer Item } ? ValueOf<Item>[]
  : Form extends { oneOf: readonly (infer Choice)[] } ? ValueOf<Choice>
  : Form extends { properties: infer Fields } ? FieldsOf<Fields, RequiredOf<Form>>
  : unknown;

/** The type of a tool's arguments, where `More` adds fields or replaces offered ones. */
export type ArgumentsOf<Parameters extends ObjectSchema, More> = FieldsOf<
  Omit<Parameters["properties"], keyof More> & More,
  RequiredOf<Parameters>
>;

type RequiredOf<Form> = Form extends { required: readonly (infer Name)[] } ? Name : never;

type FieldsOf<Fields, Required> =
  & { -readonly [Name in keyof Fields]?: ValueOf<Fields[Name]> }
  & { -readonly [Name in keyof Fields & Required]: ValueOf<Fields[Name]> };

/** Any string. */
export const STRING = { type: "string" } as const;
/** Any whole number. */
export const INTEGER = { type: "integer" } as const;
/** True or false. */
export const BOOLEAN = { type: "boolean" } as const;
/** A list of strings. */
export const STRINGS = { type: "array", items: STRING } as const;

/** A copy of an object's schema with more fields, which replace any of the same name. */
export function withProperties(schema: ObjectSchema, more: Properties): ObjectSchema {
  return { ...schema, properties: { ...schema.properties, ...more } };
}
