-- Opens the C++ file that the first argument names with clangd beside spvasm, and prints what each gives.

local function report(name, value)
  io.stdout:write(name, ": ", value, "\n")
end

local function await(what, condition)
  assert(vim.wait(60000, condition, 20), "timed out waiting for " .. what)
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

--- Reports which servers have something to say at the cursor.
local function report_answers(name, method, has_content)
  local answers = vim.lsp.buf_request_sync(0, method, function(client)
    return vim.lsp.util.make_position_params(0, client.offset_encoding)
  end, 60000)
  local servers = {}
  for id, answer in pairs(assert(answers)) do
    assert(not answer.err, vim.inspect(answer.err))
    if answer.result and has_content(answer.result) then
      table.insert(servers, vim.lsp.get_client_by_id(id).name)
    end
  end
  report(name, table.concat(servers, " "))
end

vim.lsp.config("clangd", { cmd = { "clangd" }, filetypes = { "cpp" } })
vim.lsp.enable("clangd")
vim.cmd.edit(arg[1])

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end
await("an error from each server", function()
  return #errors() == 2
end)
for _, found in ipairs(errors()) do
  report("error", found.source .. " on line " .. found.lnum + 1)
end

for place, pattern in vim.spairs({ assembly = [[%uint %se\zsven]], code = [[return coun\zster]] }) do
  go_to(pattern)
  report_answers("hover in " .. place, "textDocument/hover", function(hover)
    return hover.contents
  end)
  report_answers("completion in " .. place, "textDocument/completion", function(list)
    return #(list.items or list) > 0
  end)

  local tokens
  await("colours in " .. place, function()
    tokens = vim.lsp.semantic_tokens.get_at_pos() or {}
    return #tokens > 0
  end)
  report("colour in " .. place, #tokens .. " from " .. vim.lsp.get_client_by_id(tokens[1].client_id).name)
end

for name, pattern in vim.spairs({ lucky = [[%se\zsven =]], total = [[int coun\zster]] }) do
  go_to(pattern)
  vim.lsp.buf.rename(name)
  await("the rename to " .. name, function()
    return vim.fn.search(name, "nw") > 0
  end)
end
report("renamed", vim.trim(vim.fn.getline(vim.fn.search("OpIAdd"))))
report("renamed", vim.fn.getline(vim.fn.search("return")))
