/** @import { ChildProcess } from 'node:child_process' */

import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'

import { Recent } from './recent.js'

/** Characters of answers that are kept: about a thousand screenshots. */
const CACHE_SIZE = 8_000_000

/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {string} description
 * @property {object} parameters
 * @property {string[]} images The parameters that name images.
 */

/** @param {Uint8Array} bytes */
export const digest = (bytes) => createHash('sha256').update(bytes).digest('hex')

/** Runs the binary. Each has its own cache, so no answer outlives the settings that it was made with. */
export class Engine {
  #settings
  #running = 0
  /** @type {Set<() => void>} */
  #waiting = new Set()
  /** @type {Recent<string>} */
  #answers = new Recent(CACHE_SIZE)
  /** @type {Definition[] | undefined} */
  #definitions

  /** @param {import('./settings.js').Settings} settings */
  constructor(settings) {
    this.#settings = settings
  }

  /** @returns {Promise<Definition[]>} */
  async definitions() {
    return (this.#definitions ??= JSON.parse(await this.#run(['--list'], [])))
  }

  /**
   * The paths that the name of an image may mean, starting with itself.
   *
   * @param {string} name
   * @param {AbortSignal} [signal]
   * @returns {Promise<string[]>}
   */
  async paths(name, signal) {
    return JSON.parse(await this.#run([`--paths=${name}`], [], signal))
  }

  /**
   * Captures a preset now. The function that it resolves to says what has changed there since, and must be called.
   *
   * @param {string} preset
   * @param {number} seconds How long a change may take to show.
   * @param {AbortSignal} [signal]
   */
  async watch(preset, seconds, signal) {
    const { child, output } = this.#start([`--changes=${preset}`, `--wait=${seconds}`], signal)
    await this.#inTime(child, Promise.race([output, new Promise((resolve) => child.stdout?.once('data', resolve))]))
    return async () => {
      child.stdin?.end()
      return (await this.#inTime(child, output)).replace(/^ready\r?\n/, '')
    }
  }

  /**
   * Answers a tool call, or throws an error whose message says what to do.
   *
   * @param {string} name
   * @param {Record<string, unknown>} args
   * @param {Map<string, Uint8Array | undefined>} images By the name that `args` give them. The binary finds those without bytes.
   * @param {AbortSignal} [signal]
   */
  async call(name, args, images, signal) {
    const byContent = Object.entries(args).map(([key, value]) => {
      const image = key === 'text' ? undefined : images.get(String(value))
      return [key, image ? digest(image) : value]
    })
    const key = JSON.stringify([name, byContent])
    const sent = [...images].flatMap(([path, content]) => (content ? [{ path, content }] : []))
    const sizes = sent.map(({ path, content }) => ({ path, bytes: content.length }))
    const input = [`${JSON.stringify({ name, arguments: args, images: sizes })}\n`, ...sent.map(({ content }) => content)]
    // A call with no image is about the live screen. It is never the same twice, and mostly waits.
    if (images.size === 0) return this.#run([], input, signal)
    const known = this.#answers.get(key)
    if (known !== undefined) return known
    await this.#takeTurn(signal)
    try {
      const answer = this.#answers.get(key) ?? (await this.#run([], input, signal))
      // The clipboard may hold something else next time.
      if (sent.length === images.size) this.#answers.set(key, answer, answer.length)
      return answer
    } finally {
      this.#passTurn()
    }
  }

  /** @param {AbortSignal} [signal] */
  async #takeTurn(signal) {
    signal?.throwIfAborted()
    if (this.#running < this.#settings.maxProcesses) {
      this.#running += 1
      return
    }
    await new Promise((resolve, reject) => {
      const leave = () => this.#waiting.delete(start) && reject(signal?.reason)
      const start = () => resolve(signal?.removeEventListener('abort', leave))
      signal?.addEventListener('abort', leave, { once: true })
      this.#waiting.add(start)
    })
  }

  #passTurn() {
    const [next] = this.#waiting
    if (this.#waiting.delete(next)) next()
    else this.#running -= 1
  }

  /**
   * @param {string[]} options
   * @param {(string | Uint8Array)[]} input
   * @param {AbortSignal} [signal]
   * @returns {Promise<string>}
   */
  async #run(options, input, signal) {
    const { child, output } = this.#start(options, signal)
    for (const part of input) child.stdin?.write(part)
    child.stdin?.end()
    return this.#inTime(child, output)
  }

  /**
   * @param {string[]} options
   * @param {AbortSignal} [signal]
   * @returns {{ child: ChildProcess, output: Promise<string> }}
   */
  #start(options, signal) {
    const { binary, flags, problem } = this.#settings
    if (problem) throw new Error(`Ask the user to mend the image-evidence plugin's settings: ${problem}.`)
    const { promise: output, resolve, reject } = Promise.withResolvers()
    const child = execFile(binary, ['tool', ...options, ...flags], { signal, maxBuffer: Infinity, windowsHide: true }, (error, stdout, stderr) => {
      if (error) reject(signal?.aborted ? signal.reason : new Error(this.#explain(error, stderr)))
      else resolve(stdout.trimEnd())
    })
    // The binary may refuse the call before it has read all of it.
    child.stdin?.on('error', () => {})
    return { child, output }
  }

  /**
   * Ends `child` if `awaited` takes too long.
   *
   * @template Value
   * @param {ChildProcess} child
   * @param {Promise<Value>} awaited
   */
  #inTime(child, awaited) {
    const timer = setTimeout(() => child.kill(), this.#settings.timeoutMs)
    return awaited.finally(() => clearTimeout(timer))
  }

  /**
   * @param {import('node:child_process').ExecFileException} error
   * @param {string} stderr
   */
  #explain(error, stderr) {
    const { binary, timeoutMs } = this.#settings
    const own = /^image-evidence: (.+)/s.exec(stderr)
    if (own) return own[1].trim()
    if (error.killed) {
      return `Reading the image took over ${timeoutMs} ms. Try a smaller image, or ask the user to raise the image-evidence plugin's "timeoutMs".`
    }
    const cause = stderr.trim().split('\n')[0] || error.signal || error.code
    if (error.code === 2) return `Ask the user to mend the image-evidence plugin's settings: ${cause}`
    return `The program ${binary} did not run (${cause}). Ask the user to reinstall the dsh-image-evidence plugin for this platform, or to set its "binary" to the path of image-evidence.`
  }
}
