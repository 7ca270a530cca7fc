/* Colours as the user's terminal can show them, and curses' colour pairs. */
#pragma once
#include "term/row.h"

/* Changes the colours of `style` to the nearest that the terminal has. Where it has too few, bold or
 * reverse makes up for them, and text that could be read stays readable. */
void color_fit(Style *style);

/* A fitted colour as curses and terminfo number it. */
int color_number(Color color);
/* The pair for fitted colours, or -1 when pairs have run out. */
int color_pair(Color fg, Color bg);
/* Forgets every pair, and makes room for those of a screen of `cells`. Curses then repaints all. */
void color_reset_pairs(int cells);
