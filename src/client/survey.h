/* What `lunette doctor` needs to know and only the client can find out. */
#pragma once

/* Questions the terminal on standard input, and leaves the findings in the environment for cli/doctor.lua:
 *   LUNETTE_SOCKET   the socket that other commands would use
 *   LUNETTE_SURVEY   "COLORS ANSWERS", or "! PROBLEM" if lunette cannot draw there; unset if there
 *                    is no terminal */
void survey_to_environment(const char *socket);
