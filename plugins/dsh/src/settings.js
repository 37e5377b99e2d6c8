import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

/** Settings that are flags of the binary, which checks their values. */
const FLAGS = {
  format: '--format',
  budget: '--budget',
  ocr: '--ocr',
  models: '--models',
  mask: '--mask',
  maskPatterns: '--mask-pattern',
  clipboard: '--allow-clipboard',
  visionUrl: '--vision-url',
  visionModel: '--vision-model',
  capture: '--allow-capture',
  capturePresets: '--define-preset',
  capturePresetsOnly: '--presets-only',
  captureAuditLog: '--audit-log',
}

const OWN = ['binary', 'timeoutMs', 'maxProcesses', 'acceptImages', 'captureAfter', 'captureAfterPreset', 'captureAfterSeconds']

/**
 * @typedef {object} CaptureAfter
 * @property {RegExp} tools Matches the names of the tools whose changes to the screen are reported.
 * @property {string} preset
 * @property {number} seconds How long a change may take to show.
 */

/**
 * @typedef {object} Settings
 * @property {string} binary
 * @property {string[]} flags
 * @property {number} timeoutMs
 * @property {number} maxProcesses
 * @property {boolean} acceptImages
 * @property {CaptureAfter} [captureAfter]
 * @property {string} [problem] What is wrong with the configuration. No image is read while there is one.
 */

/**
 * A wrong setting is reported with each image. A schema would stop dsh from booting instead.
 *
 * @param {Record<string, unknown>} config
 * @returns {Settings}
 */
export function readSettings(config) {
  const known = [...Object.keys(FLAGS), ...OWN]
  const unknown = Object.keys(config).find((key) => !known.includes(key))
  let problem = unknown && `there is no setting "${unknown}"; the settings are ${known.join(', ')}`
  /** @type {(key: string, usual: number) => number} */
  const count = (key, usual) => {
    const value = config[key] ?? usual
    if (typeof value === 'number' && Number.isInteger(value) && value >= 1 && value < 2 ** 30) return value
    problem = `the setting "${key}" must be a whole number from 1 to ${2 ** 30 - 1}`
    return usual
  }
  const [timeoutMs, maxProcesses] = [count('timeoutMs', 60_000), count('maxProcesses', 2)]
  /** @type {CaptureAfter | undefined} */
  let captureAfter
  if (config.captureAfter) {
    if (!config.captureAfterPreset) problem = 'the setting "captureAfter" needs "captureAfterPreset"'
    try {
      const tools = new RegExp(`^(?:${config.captureAfter})$`)
      captureAfter = { tools, preset: String(config.captureAfterPreset), seconds: count('captureAfterSeconds', 2) }
    } catch {
      problem = 'the setting "captureAfter" must be a regular expression, such as edit|write'
    }
  }
  return {
    binary: config.binary ? String(config.binary) : findBinary(),
    flags: Object.entries(FLAGS).flatMap(([key, flag]) => spell(flag, key === 'mask' && config.mask === false ? 'off' : config[key])),
    timeoutMs,
    maxProcesses,
    acceptImages: config.acceptImages !== false,
    captureAfter,
    problem,
  }
}

/** @type {(flag: string, value: unknown) => string[]} */
function spell(flag, value) {
  if (value === undefined || value === null || value === false) return []
  if (value === true) return [flag]
  if (Array.isArray(value)) return value.map((item) => `${flag}=${item}`)
  if (typeof value === 'object') return Object.entries(value).map(([name, item]) => `${flag}=${name}=${item}`)
  return [`${flag}=${value}`]
}

/** The binary in this package, else in the package for this platform, else on the PATH. */
function findBinary() {
  const file = process.platform === 'win32' ? 'image-evidence.exe' : 'image-evidence'
  const own = fileURLToPath(new URL(`../bin/${file}`, import.meta.url))
  if (existsSync(own)) return own
  try {
    return createRequire(import.meta.url).resolve(`dsh-image-evidence-${process.platform}-${process.arch}/bin/${file}`)
  } catch {
    return file
  }
}
