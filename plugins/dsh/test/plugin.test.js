import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'

import { Engine } from '../src/engine.js'
import { apply } from '../src/index.js'
import { Recent } from '../src/recent.js'
import { readSettings } from '../src/settings.js'
import { binary, corpus, pack, scratch } from './support.js'

/** An engine whose binary logs when it starts and ends, and takes `seconds`. */
function slowEngine(seconds, config) {
  const folder = scratch()
  const [script, log] = [join(folder, 'engine'), join(folder, 'log')]
  writeFileSync(script, `#!/bin/sh\nprintf + >> '${log}'; sleep ${seconds} > /dev/null 2>&1; printf - >> '${log}'; echo answer`, { mode: 0o755 })
  return { engine: new Engine(readSettings({ binary: script, ...config })), log: () => readFileSync(log, 'utf8') }
}

const read = (engine, content, { path = 'a.png', signal } = {}) =>
  engine.call('read_image', { file_path: path }, new Map([[path, Buffer.from(content)]]), signal)

test('processes are capped, and the same content is read once under any name', async () => {
  const { engine, log } = slowEngine(0.05, { maxProcesses: 1 })
  await Promise.all([read(engine, 'a'), read(engine, 'b'), read(engine, 'a', { path: 'copy.png' }), read(engine, 'c')])
  assert.equal(log(), '+-+-+-')
})

test('an answer about the clipboard is not kept', async () => {
  const { engine, log } = slowEngine(0)
  const compare = () => engine.call('compare_images', { before: 'a', after: 'clipboard:' }, new Map([['a', Buffer.from('a')], ['clipboard:']]))
  assert.deepEqual([await compare(), await compare(), log()], ['answer', 'answer', '+-+-'])
})

test('a slow read times out with advice', async () => {
  await assert.rejects(read(slowEngine(5, { timeoutMs: 100 }).engine, 'a'), /took over 100 ms.*timeoutMs/)
})

test('cancelling stops running and waiting calls, and frees their turns', async () => {
  const { engine } = slowEngine(0.3, { maxProcesses: 1 })
  const controller = new AbortController()
  const calls = ['a', 'b'].map((content) => read(engine, content, { signal: controller.signal }))
  setImmediate(() => controller.abort(new Error('stopped')))
  await Promise.all(calls.map((call) => assert.rejects(call, /stopped/)))
  assert.equal(await read(engine, 'a'), 'answer')
})

test('settings reach the binary, and wrong ones are named', async () => {
  const image = readFileSync(corpus('code-error.png'))
  const withSettings = (config) => read(new Engine(readSettings({ binary, ...config })), image)
  assert.doesNotMatch(await withSettings({ maskPatterns: ['EXPL[A-Z]+'] }), /EXPLORER/)
  await assert.rejects(withSettings({ ocr: 'paddle', models: scratch() }), /models fetch paddle/)
  await assert.rejects(withSettings({ maskPattern: ['x'] }), /no setting "maskPattern"/)
  await assert.rejects(withSettings({ mask: 'all' }), /mend .* invalid value 'all'/)
  await assert.rejects(withSettings({ maxProcesses: 0 }), /"maxProcesses" must be/)
  await assert.rejects(withSettings({ captureAfter: 'edit' }), /needs "captureAfterPreset"/)
  await assert.rejects(withSettings({ captureAfter: '*', captureAfterPreset: 'a' }), /must be a regular expression/)
  const seeing = new Engine(readSettings({ binary, visionUrl: 'http://localhost:11434/v1', visionModel: 'eyes' }))
  assert.ok((await seeing.definitions()).some(({ name }) => name === 'ask_image'))
  const { flags } = readSettings({ mask: false, capture: true, capturePresets: { left: [-800, 0, 800, 600] } })
  assert.deepEqual(flags, ['--mask=off', '--allow-capture', '--define-preset=left=-800,0,800,600'])
})

test('the least recently used entry goes first', () => {
  const recent = new Recent(2)
  recent.set('a', 1, 1)
  recent.set('b', 2, 1)
  recent.get('a')
  recent.set('c', 3, 1)
  assert.deepEqual(['a', 'b', 'c'].map((key) => recent.get(key)), [1, undefined, 3])
})

test('when dsh lacks what one hook needs, the others work and images stay refused', async () => {
  const [listeners, warnings] = [new Map(), []]
  const ctx = {
    llm: { resolveModelInfo: async () => ({ inputModalities: ['text'] }), stream() {} },
    attachments: {},
    logger: { warn: (message) => warnings.push(message) },
    on: (name, listener) => listeners.set(name, listener),
    inject: (_services, start) => start(ctx),
    effect() {},
  }
  apply(ctx, { binary })
  assert.deepEqual([...listeners.keys()], ['agent/created', 'session/event', 'system-prompt/assemble', 'agent/disposed', 'tools/post-execute'])
  assert.deepEqual((await ctx.llm.resolveModelInfo()).inputModalities, ['text'])
  const assembly = { variables: {} }
  assert.equal(await listeners.get('system-prompt/assemble')(assembly, { agent: {} }, async () => assembly), assembly)
  assert.equal(warnings.length, 2)
})

test('the main package finds the binary in the package for its platform', async () => {
  const folder = scratch()
  const platform = `dsh-image-evidence-${process.platform}-${process.arch}`
  writeFileSync(join(folder, 'built'), '#!/bin/sh\necho found')
  const packages = { 'dsh-image-evidence': ['main'], [platform]: ['platform', '--binary', join(folder, 'built')] }
  for (const [name, args] of Object.entries(packages)) {
    mkdirSync(join(folder, 'node_modules', name), { recursive: true })
    execFileSync('tar', ['xzf', pack('--out', folder, '--kind', ...args), '--strip-components=1', '-C', join(folder, 'node_modules', name)])
  }
  const main = join(folder, 'node_modules/dsh-image-evidence')
  const manifest = JSON.parse(readFileSync(join(main, 'package.json')))
  assert.equal(manifest.optionalDependencies[platform], manifest.version)
  const installed = await import(join(main, 'src/settings.js'))
  assert.equal(execFileSync(installed.readSettings({}).binary, { encoding: 'utf8' }), 'found\n')
})
