/** Works a value out once for each object, and lets it go with the object. */
export function perObject<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as Value;
  };
}

const MOST_KEPT = 1000;
const MOST_CHARACTERS = 2 ** 24;

/** Remembers the values of recent texts. Cases repeat the same ids, results and payloads, and an episode asks again. */
export function perText<Value>(make: (text: string) => Value): (text: string) => Value {
  let made = new Map<string, Value>();
  let characters = 0;
  return (text) => {
    const known = made.get(text);
    if (known !== undefined) return known;
    characters += text.length;
    if (made.size === MOST_KEPT || characters > MOST_CHARACTERS) [made, characters] = [new Map(), text.length];
    const value = make(text);
    made.set(text, value);
    return value;
  };
}
