--- Runs the Run or Trace code lens, and shows the outcome as a message.
local function run(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local params = { command = command.command, arguments = command.arguments }
  client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    local text = type(result.error) == "string" and result.error or result.summary
    vim.notify(text, result.ok and vim.log.levels.INFO or vim.log.levels.ERROR)
  end, context.bufnr)
end

---@type vim.lsp.Config
return {
  cmd = { "spvasm", "lsp" },
  filetypes = { "spirv" },
  root_markers = { "spvasm.toml", ".git" },
  commands = { ["spvasm.run"] = run, ["spvasm.trace"] = run },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end,
}
