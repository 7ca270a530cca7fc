" One set of keys for the splits of Vim or Neovim and the panes of lunette.
" lunette's half is `require "lunette.config.vim"` in its init.lua.
if exists('g:loaded_lunette') || !(has('job') || has('nvim'))
  finish
endif
let g:loaded_lunette = 1

let s:keys = {'left': 'h', 'down': 'j', 'up': 'k', 'right': 'l'}
let s:in_pane = 0

" No shell and no waiting, so keys that are typed meanwhile stay with the editor.
function! s:tell(...) abort
  let l:argv = [get(g:, 'lunette_program', 'lunette')] + a:000
  if has('nvim')
    call jobstart(l:argv, {'detach': 1})
  else
    call job_start(l:argv, {'in_io': 'null', 'out_io': 'null', 'err_io': 'null', 'stoponexit': ''})
  endif
endfunction

function! s:announce() abort
  let s:in_pane = !empty($LUNETTE_PANE) && !has('gui_running') && executable(get(g:, 'lunette_program', 'lunette'))
  if s:in_pane
    call s:tell('editor', string(getpid()))
  endif
endfunction

function! s:focus(direction) abort
  let l:key = s:keys[a:direction]
  if winnr(l:key) != winnr() && empty(getcmdwintype())
    execute 'wincmd' l:key
  elseif s:in_pane
    call s:tell('focus', a:direction)
  endif
endfunction

command! -nargs=1 LunetteFocus call s:focus(<q-args>)

if !get(g:, 'lunette_no_mappings')
  for [s:direction, s:key] in items(s:keys)
    execute printf('nnoremap <silent> <C-%s> :<C-U>LunetteFocus %s<CR>', s:key, s:direction)
  endfor
endif

augroup lunette
  autocmd!
  execute 'autocmd' (has('nvim') ? 'UIEnter' : 'VimEnter') '* call s:announce()'
  " netrw maps CTRL-L in its own buffers.
  if !get(g:, 'lunette_no_mappings')
    autocmd FileType netrw nnoremap <silent> <buffer> <C-l> :<C-U>LunetteFocus right<CR>
  endif
augroup END

if v:vim_did_enter
  call s:announce()
endif
