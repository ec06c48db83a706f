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

local module = vim.api.nvim_get_current_buf()
vim.fn.search("zone_ids", "c")
local references
vim.lsp.buf.references(nil, { on_list = function(list) references = list.items end })
await("the references", function() return references ~= nil end)
local places = vim.tbl_map(function(item) return ("%s:%d"):format(vim.fs.basename(item.filename), item.lnum) end, references)
print("references: " .. table.concat(places, " "))

local params = vim.tbl_extend("error", vim.lsp.util.make_position_params(0, "utf-16"), { newName = "zone ids" })
local _, refusal = next(vim.lsp.buf_request_sync(0, "textDocument/rename", params, 30000))
print("refused: " .. (refusal.err or refusal.error).message)

vim.lsp.buf.rename("zones")
await("the rename", function() return vim.bo[module].modified end)
for _, item in ipairs(references) do
  print("renamed: " .. vim.trim(vim.fn.getbufline(item.filename, item.lnum)[1]))
end

-- A mistake, and its undoing, show that the diagnostics are those of the renamed buffers.
vim.api.nvim_buf_set_lines(module, 0, 0, true, { "{" })
await("the mistake", function() return #vim.diagnostic.get() > 0 end)
vim.api.nvim_buf_set_lines(module, 0, 1, true, {})
await("its undoing", function() return #vim.diagnostic.get() == 0 end)
print(("after the rename: %d left"):format(#vim.diagnostic.get()))
