--- The file types that have servers of their own, and a Vim pattern for the assembly that such a file may hold.
local OPCODE = [[\C\%(\<\|\\[nt]\)Op\u\w*\%( \+%\|[0-9A-Za-z |]*\\n\)\| = Op\u]]
local HOSTS = { c = OPCODE, cpp = OPCODE, markdown = [[\(```\|\~\~\~\) *spvasm]] }

--- Gives a buffer its project, and so the server, unless it is a host file without assembly.
local function root_dir(buffer, attach)
  local pattern = HOSTS[vim.bo[buffer].filetype]
  if pattern and #vim.fn.matchbufline(buffer, pattern, 1, "$") == 0 then
    return
  end
  attach(vim.fs.root(buffer, { "spvasm.toml", ".git" }))
end

---@type vim.lsp.Config
return {
  cmd = { "spvasm", "lsp" },
  filetypes = { "spirv", "amberscript", "vkscript", "c", "cpp", "markdown" },
  root_dir = root_dir,
  on_attach = function(_, buffer)
    -- In a host file, this would turn on the hints of its own server too.
    if not HOSTS[vim.bo[buffer].filetype] then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end,
}
