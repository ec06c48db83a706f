-- Drives Neovim's own client through the fixture dns-child-zones, and prints what it sees.
local function await(what, done)
  assert(vim.wait(30000, done, 20), "timed out waiting for " .. what)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(vim.lsp.buf_request_sync(0, method, params, 30000))
  return reply.result
end

vim.cmd("filetype on")
vim.cmd.edit("prod/dns-child/terragrunt.hcl")
await("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic = vim.diagnostic.get(0)[1]
print(("diagnostic: %s at %d"):format(diagnostic.code, diagnostic.lnum + 1))

vim.fn.search("zone_id  =")
print(ask("textDocument/hover").contents.value)

vim.fn.search("run_cmd")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the fix", function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
vim.cmd.write()
print(("mended: %d left"):format(#vim.diagnostic.get(0)))

local last = vim.api.nvim_buf_line_count(0)
vim.api.nvim_buf_set_lines(0, last - 1, last - 1, true, { "  typed = dependency.dns_parent.outputs. " })
vim.api.nvim_win_set_cursor(0, { last, 999 })
print("completion: " .. ask("textDocument/completion")[1].label)
vim.api.nvim_buf_set_lines(0, last - 1, last, true, {})

vim.fn.search([[outputs\.\zszone_ids]])
vim.lsp.buf.definition()
await("the jump", function() return vim.fn.expand("%:t") == "main.tf" end)
print(("jump: %s:%d"):format(vim.fn.expand("%:t"), vim.fn.line(".")))
