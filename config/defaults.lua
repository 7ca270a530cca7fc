-- lunette's defaults. They use only the public API, and your config runs after them.
require "lunette.config.panes"
require "lunette.config.mouse"
