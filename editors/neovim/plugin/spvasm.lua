vim.lsp.enable("spvasm")

-- Neovim watches no files on Linux. At any such notification the server reads every spvasm.toml again.
local function reread_configuration()
  for _, client in ipairs(vim.lsp.get_clients({ name = "spvasm" })) do
    client:notify("workspace/didChangeWatchedFiles", { changes = {} })
  end
end

local group = vim.api.nvim_create_augroup("spvasm", {})
vim.api.nvim_create_autocmd("BufWritePost", {
  group = group,
  pattern = { "spvasm.toml", "*.json" },
  callback = reread_configuration,
})
vim.api.nvim_create_autocmd({ "FocusGained", "TermLeave", "ShellCmdPost" }, {
  group = group,
  callback = reread_configuration,
})
