// Another MCP server, whose one tool returns a screenshot.
import { readFileSync } from 'node:fs'

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const server = new McpServer({ name: 'browser', version: '1' })
server.registerTool('screenshot', { description: 'Takes a screenshot' }, () => ({
  content: [
    { type: 'text', text: 'Took a screenshot.' },
    { type: 'image', mimeType: 'image/png', data: readFileSync(process.argv[2], 'base64') },
  ],
}))
await server.connect(new StdioServerTransport())
