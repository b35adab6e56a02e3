-- `require("spvasm.dap")` adds the debugger to nvim-dap.

local dap = require("dap")

dap.adapters.spvasm = { type = "executable", command = "spvasm", args = { "dap" } }

local function buffer_text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function cursor_line()
  return vim.fn.line(".")
end

local function ask_for_invocation()
  return vim.fn.input("Invocation: ", "0,0,0")
end

local function launch(name, arguments)
  local common = { type = "spvasm", request = "launch", name = name, program = "${file}", text = buffer_text }
  return vim.tbl_extend("force", common, arguments)
end

dap.configurations.spirv = {
  launch("Debug the module", {}),
  launch("Debug an invocation", { invocation = ask_for_invocation, stopOnEntry = true }),
  launch("Who wrote the wrong value of this expectation?", { who = cursor_line }),
}
