---@type vim.lsp.Config
return {
  cmd = { "spvasm", "lsp" },
  filetypes = { "spirv" },
  root_markers = { "spvasm.toml", ".git" },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end,
}
