local function by_header(_, buffer)
  local first = vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ""
  return first:match("^; SPIR%-V%s*$") and "spirv" or nil
end

vim.filetype.add({
  extension = {
    spvasm = "spirv",
    spvasm32 = "spirv",
    spvasm64 = "spirv",
    amber = "amberscript",
    vkscript = "vkscript",
  },
  pattern = {
    [".*%.spv%.asm"] = "spirv",
    [".+"] = { by_header, { priority = 1 } },
  },
})
