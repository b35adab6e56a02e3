" SPIR-V assembly. The server's semantic tokens tell the kinds of id apart on top of this.
if exists("b:current_syntax")
  finish
endif

syntax iskeyword @,48-57,_
syntax match spirvEnumerant /\<\w\+\>/
syntax match spirvNumber /[-+!]\=\<\(0[xX][0-9a-fA-F.]\+\([pP][-+]\=\d\+\)\=\|\d\+\(\.\d*\)\=\([eE][-+]\=\d\+\)\=\)\w\@!/
syntax match spirvOpcode /\<Op\u\w*/
syntax match spirvType /\<OpType\u\w*/
syntax match spirvId /%\w\+/
syntax region spirvString start=/"/ skip=/\\./ end=/"/
syntax match spirvComment /;.*/ contains=@Spell
syntax match spirvRunComment /;!.*/ contains=spirvId,spirvNumber
syntax sync minlines=200

highlight default link spirvEnumerant Constant
highlight default link spirvNumber Number
highlight default link spirvOpcode Statement
highlight default link spirvType Type
highlight default link spirvId Identifier
highlight default link spirvString String
highlight default link spirvComment Comment
highlight default link spirvRunComment PreProc

let b:current_syntax = "spirv"
