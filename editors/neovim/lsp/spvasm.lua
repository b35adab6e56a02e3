local SHOWN_ROWS = 8

--- A line with the first values of a buffer.
local function preview(client, run_id, buffer)
  local page = { runId = run_id, slot = buffer.slot, start = 0, count = SHOWN_ROWS }
  local reply = client:request_sync("workspace/executeCommand", { command = "spvasm.rows", arguments = { page } }, 10000)
  local values = vim.tbl_map(function(row)
    return #row.cells == 1 and row.cells[1] or "(" .. table.concat(row.cells, ", ") .. ")"
  end, vim.tbl_get(reply or {}, "result", "rows") or {})
  local more = buffer.rowCount > #values and ", ..." or ""
  return ("%s: %s = %s%s"):format(buffer.name, buffer.type, table.concat(values, ", "), more)
end

--- Runs the Run or Trace code lens, and shows the outcome as a message.
local function run(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local params = { command = command.command, arguments = command.arguments }
  client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    local lines = vim.list_extend({ type(result.error) == "string" and result.error or result.summary }, result.printed)
    for _, buffer in ipairs(result.buffers) do
      if buffer.written then
        table.insert(lines, preview(client, result.runId, buffer))
      end
    end
    vim.notify(table.concat(lines, "\n"), result.ok and vim.log.levels.INFO or vim.log.levels.ERROR)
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
