vim.lsp.enable("spvasm")
