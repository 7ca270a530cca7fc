/* The tree that tiles a window. Neighbours have one cell of border between them. */
#pragma once
#include "mux/mux.h"

typedef struct {
    int x, y, cols, rows;
} Rect;

typedef enum { AXIS_NONE, AXIS_RIGHT, AXIS_DOWN } Axis;

typedef struct Node Node;
struct Node {
    Node *parent;
    Axis axis;     /* how its children follow each other; AXIS_NONE for a leaf */
    List children; /* two or more */
    Pane *pane;    /* of a leaf */
    int weight;    /* its share of the parent. Only the user changes it, so a size that shrinks comes back */
    Rect rect;
};

static inline int rect_extent(Rect rect, Axis axis)
{
    return axis == AXIS_RIGHT ? rect.cols : rect.rows;
}

static inline bool rect_holds(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.cols && y >= rect.y && y < rect.y + rect.rows;
}

Node *layout_leaf(Pane *pane);
void layout_free(Node *node); /* accepts NULL; leaves the panes alone */
int layout_minimum(const Node *node, Axis axis);
void layout_arrange(Node *node, Rect rect); /* `rect` is at least the minimum */
void layout_leaves(Node *node, List *leaves);

/* Puts `added` beside `leaf`, taking `size` cells and a border from it. These two may change the root. */
void layout_split(Node **root, Node *leaf, Node *added, Axis axis, int size, bool before);
void layout_remove(Node **root, Node *leaf); /* frees it, and gives its room to a neighbour */
/* Moves the border after `leaf`, or else the one before it, so that it grows by up to `cells`. With `edge`
 * of 1 or -1, only the border after or before. */
void layout_grow(Node *leaf, Axis axis, int cells, int edge);

/* In preorder: axis, weight, then the number of children or a pane's id. `sizes` writes cells for weights. */
void layout_put(const Node *node, bool sizes, Buf *out);
/* Leaves out unknown and closed panes. NULL if nothing is left or `in` failed. */
Node *layout_get(Mux *mux, Reader *in);
