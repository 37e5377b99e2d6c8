import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'

import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'

import { ERROR_TEXT, binary, corpus, fixture, scratch } from './support.js'

const shot = corpus('code-error.png')

async function connect(t, ...flags) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command: binary, args: ['mcp', ...flags] }))
  t.after(() => client.close())
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args })
    return `${isError ? 'ERROR ' : ''}${content[0].text}`
  }
  return { client, call }
}

test('every tool answers the official client', async (t) => {
  const { client, call } = await connect(t)
  const { tools } = await client.listTools()
  assert.deepEqual(tools.map((tool) => tool.name), ['read_image', 'find_in_image', 'pick_color', 'compare_images'])
  assert.deepEqual(tools[0].inputSchema.required, ['file_path'])
  assert.match(await call('read_image', { file_path: shot }), ERROR_TEXT)
  assert.doesNotMatch(await call('read_image', { file_path: shot, region: [0, 0, 240, 300] }), ERROR_TEXT)
  assert.match(await call('find_in_image', { file_path: shot, text: 'explorer', color: '' }), /» EXPLORER/)
  assert.match(await call('find_in_image', { file_path: shot, color: '#007ACC' }), /«0,10\d\d,1920,\d\d centre/)
  assert.match(await call('pick_color', { file_path: shot, at: '1500,600' }), /#1E1E1E/)
  assert.match(await call('compare_images', { before: shot, after: shot }), /identical/)
})

test('a wrong call gets a message that says how to mend it', async (t) => {
  const { call } = await connect(t)
  assert.match(await call('read_image', { file_path: 'gone.png' }), /^ERROR gone\.png: no such file/)
  assert.match(await call('read_image', { file_path: scratch() }), /^ERROR .*not a file/)
  assert.match(await call('pick_color', { file_path: shot, at: '1920,0' }), /^ERROR .*x is 0 to 1919/)
  assert.match(await call('find_in_image', { file_path: shot }), /^ERROR give exactly one of/)
  await assert.rejects(call('capture_screen', { monitor: 'main' }), /no tool/)
})

test('only the user can turn masking off', async (t) => {
  const file_path = fixture('secrets.png')
  const { call } = await connect(t)
  assert.doesNotMatch(await call('read_image', { file_path }), /swordfish/)
  assert.match(await call('read_image', { file_path, mask: 'off' }), /^ERROR .*unknown field/)
  assert.match(await call('find_in_image', { file_path, text: 'swordfish' }), /nothing found/)
  assert.match(await (await connect(t, '--mask', 'off')).call('read_image', { file_path }), /swordfish/)
})

test('a file that changes is read again', async (t) => {
  const { call } = await connect(t)
  const file_path = join(scratch(), 'latest.png')
  cpSync(shot, file_path)
  assert.match(await call('read_image', { file_path }), ERROR_TEXT)
  cpSync(corpus('table.png'), file_path)
  assert.doesNotMatch(await call('read_image', { file_path }), ERROR_TEXT)
})

test('the choice of OCR engine reaches the tools', async (t) => {
  const { call } = await connect(t, '--ocr', 'paddle', '--models', scratch())
  assert.match(await call('read_image', { file_path: shot }), /^ERROR .*models fetch paddle/)
})
