-- init.lua, for Neovim 0.11 or later.
vim.lsp.config("tglint", {
  cmd = { "tglint", "lsp" },
  filetypes = { "hcl", "terraform" },
  root_markers = { ".tglint.hcl", ".git" },
})
vim.lsp.enable("tglint")
