-- lunette's defaults. They use only the public API, and your config runs after them.
require "lunette.config.panes"
require "lunette.config.windows"
require "lunette.config.clients"
require "lunette.config.ended"
require "lunette.config.run"
require "lunette.config.copy"
require "lunette.config.mouse"
