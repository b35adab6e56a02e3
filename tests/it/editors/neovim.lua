-- Drives Neovim, with editors/neovim on its runtime path, through the file that the first argument names.
-- It prints what it sees, for tests/it/editors/mod.rs to judge.

local function report(name, value)
  io.stdout:write(name, ": ", tostring(value), "\n")
end

local function await(what, condition)
  vim.wait(60000, function()
    return not not condition()
  end, 20)
  return (assert(condition(), "timed out waiting for " .. what))
end

for _, name in ipairs({ "a.spvasm32", "a.spvasm64", "a.spv.asm" }) do
  report(name, vim.filetype.match({ filename = name }))
end
local dump = vim.api.nvim_create_buf(false, true)
vim.api.nvim_buf_set_lines(dump, 0, -1, false, { "; SPIR-V" })
report("first line", vim.filetype.match({ filename = "dump", buf = dump }))

vim.cmd.edit(arg[1])
await("the server", function()
  return vim.lsp.get_clients({ bufnr = 0, name = "spvasm" })[1]
end)

local line = vim.fn.search([[OpFMul %float \zs%scale]])
report("highlight", vim.fn.synIDattr(vim.fn.synID(line, vim.fn.col("."), true), "name"))
vim.lsp.buf.definition()
await("the definition", function()
  return vim.fn.line(".") ~= line
end)
report("definition", vim.trim(vim.fn.getline(".")))

local message
vim.notify = function(text)
  message = text
end
vim.fn.search("OpEntryPoint")
local lens = await("the Run lens", function()
  return vim.iter(vim.lsp.codelens.get({ bufnr = 0 })):find(function(found)
    return found.lens.command.command == "spvasm.run"
  end)
end)
vim.lsp.get_client_by_id(lens.client_id):exec_cmd(lens.lens.command, { bufnr = vim.api.nvim_get_current_buf() })
report("run", await("the run", function()
  return message
end))

-- The emoji is four bytes to Neovim and two units in UTF-16, so a wrong encoding moves the range.
local names = vim.fn.search("OpMemberName")
vim.fn.append(names, 'OpName %x "🙂" OpName %scael "a"')
local found = await("a diagnostic", function()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
end)
report("diagnostic", vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1])

-- Saving a spvasm.toml changes the findings of an open file.
vim.cmd.cd(vim.env.XDG_CACHE_HOME)
vim.cmd.new("configured.spvasm")
local configured = vim.api.nvim_get_current_buf()
vim.fn.setline(1, { "OpCapability Shader", "OpCapability Linkage", "OpMemoryModel Logical GLSL450", "%a = OpTypeVoid" })
await("the first findings", function()
  return vim.diagnostic.get(configured)[1]
end)
vim.cmd.new("spvasm.toml")
vim.fn.setline(1, "target = 'vulkan1.1'")
vim.cmd("silent write")
report("configured", await("an error of the new target", function()
  return vim.diagnostic.get(configured, { severity = vim.diagnostic.severity.ERROR })[1]
end).message)
