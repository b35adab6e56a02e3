-- Opens a C++ file without assembly and then one with it, and prints what Neovim sees.

local function edit(name, line)
  vim.cmd.enew()
  vim.fn.setline(1, line)
  vim.api.nvim_buf_set_name(0, vim.fs.joinpath(vim.env.XDG_DATA_HOME, name))
  vim.bo.filetype = "cpp"
  vim.bo.modified = false
  return vim.api.nvim_get_current_buf()
end

local plain = edit("plain.cpp", "int code = spv::OpLoad;")
local host = edit("host.cpp", [[auto text = "é" + head + "\nOpStroe %a %b\n";]])
vim.wait(60000, function()
  return #vim.diagnostic.get(host) > 0
end, 20)
local found = assert(vim.diagnostic.get(host)[1], "timed out waiting for a diagnostic")
local marked = vim.api.nvim_buf_get_text(host, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
io.stdout:write("diagnostic: ", marked, "\n")
io.stdout:write("servers of the plain file: ", #vim.lsp.get_clients({ bufnr = plain }), "\n")
