/**
 * A map that forgets its least recently used entries once their weights pass a limit.
 *
 * @template Value
 */
export class Recent {
  /** @type {Map<string, { value: Value, weight: number }>} */
  #entries = new Map()
  #room

  /** @param {number} limit */
  constructor(limit) {
    this.#room = limit
  }

  /** @param {string} key */
  get(key) {
    const entry = this.#entries.get(key)
    if (entry) this.set(key, entry.value, entry.weight)
    return entry?.value
  }

  /**
   * @param {string} key
   * @param {Value} value
   * @param {number} weight
   */
  set(key, value, weight) {
    this.#drop(key)
    this.#entries.set(key, { value, weight })
    this.#room -= weight
    for (const oldest of this.#entries.keys()) {
      if (this.#room >= 0 || oldest === key) break
      this.#drop(oldest)
    }
  }

  /** @param {string} key */
  #drop(key) {
    this.#room += this.#entries.get(key)?.weight ?? 0
    this.#entries.delete(key)
  }
}
