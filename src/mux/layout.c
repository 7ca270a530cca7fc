#include "mux/layout.h"

#include "base/base.h"
#include "mux/pane.h"

#include <stdlib.h>

enum { DEPTH_MAX = TERM_MAX_COLS + TERM_MAX_ROWS, WEIGHT_MAX = 1 << 24 };

Node *layout_leaf(Pane *pane)
{
    Node *leaf = xcalloc(1, sizeof *leaf);
    leaf->pane = pane;
    leaf->weight = 1;
    return leaf;
}

void layout_free(Node *node)
{
    if (!node)
        return;
    EACH (Node, child, node->children)
        layout_free(child);
    list_free(&node->children);
    free(node);
}

int layout_minimum(const Node *node, Axis axis)
{
    int cells = node->axis == axis ? -1 : 1;
    EACH (Node, child, node->children) {
        int needed = layout_minimum(child, axis);
        cells = node->axis == axis ? cells + needed + 1 : MAX(cells, needed);
    }
    return cells;
}

void layout_arrange(Node *node, Rect rect)
{
    node->rect = rect;
    if (!node->axis)
        return;
    int64_t weights = 0;
    EACH (Node, child, node->children)
        weights += child->weight;
    int borders = node->children.count - 1;
    int left = rect_extent(rect, node->axis) - borders, needed = layout_minimum(node, node->axis) - borders;
    EACH (Node, child, node->children) {
        int least = layout_minimum(child, node->axis);
        needed -= least;
        int share = (int)(((int64_t)left * child->weight + weights / 2) / MAX(weights, 1));
        int size = CLAMP(share, least, left - needed);
        *(node->axis == AXIS_RIGHT ? &rect.cols : &rect.rows) = size;
        layout_arrange(child, rect);
        *(node->axis == AXIS_RIGHT ? &rect.x : &rect.y) += size + 1;
        left -= size;
        weights -= child->weight;
    }
}

void layout_leaves(Node *node, List *leaves)
{
    if (node->pane)
        list_add(leaves, node);
    EACH (Node, child, node->children)
        layout_leaves(child, leaves);
}

/* Makes the weights of a node's children their present sizes, so that they can be changed in cells. */
static void weigh(Node *node)
{
    EACH (Node, child, node->children)
        child->weight = rect_extent(child->rect, node->axis);
}

static void replace(Node **root, Node *old, Node *new)
{
    new->parent = old->parent;
    new->weight = old->weight;
    new->rect = old->rect;
    if (old->parent)
        old->parent->children.items[list_index(&old->parent->children, old)] = new;
    else
        *root = new;
}

void layout_split(Node **root, Node *leaf, Node *added, Axis axis, int size, bool before)
{
    if (!leaf->parent || leaf->parent->axis != axis) {
        Node *branch = xcalloc(1, sizeof *branch);
        branch->axis = axis;
        replace(root, leaf, branch);
        list_add(&branch->children, leaf);
        leaf->parent = branch;
    }
    Node *parent = added->parent = leaf->parent;
    weigh(parent);
    added->weight = size;
    leaf->weight = MAX(1, leaf->weight - size - 1);
    list_insert(&parent->children, list_index(&parent->children, leaf) + !before, added);
}

void layout_remove(Node **root, Node *leaf)
{
    Node *parent = leaf->parent;
    if (parent) {
        weigh(parent);
        int at = list_index(&parent->children, leaf);
        Node *heir = parent->children.items[at ? at - 1 : 1];
        heir->weight += leaf->weight + 1;
        list_remove(&parent->children, leaf);
        if (parent->children.count == 1) {
            replace(root, parent, heir);
            parent->children.count = 0;
            layout_free(parent);
        }
    } else {
        *root = NULL;
    }
    layout_free(leaf);
}

/* Takes up to `cells` from the siblings that lie from `at` on in the direction `step`. */
static int take(const Node *parent, int at, int step, int cells)
{
    int taken = 0;
    for (; at >= 0 && at < parent->children.count; at += step) {
        Node *giver = parent->children.items[at];
        int part = MIN(cells - taken, giver->weight - layout_minimum(giver, parent->axis));
        giver->weight -= part;
        taken += part;
    }
    return taken;
}

void layout_grow(Node *leaf, Axis axis, int cells, int edge)
{
    for (Node *node = leaf; node->parent; node = node->parent) {
        Node *parent = node->parent;
        int at = list_index(&parent->children, node), count = parent->children.count;
        int step = edge ? edge : at + 1 < count ? 1 : -1;
        if (parent->axis != axis || at + step < 0 || at + step >= count)
            continue;
        weigh(parent);
        if (cells < 0) {
            ((Node *)parent->children.items[at + step])->weight += take(parent, at, -step, -cells);
            return;
        }
        int taken = take(parent, at + step, step, cells);
        node->weight += taken + (edge ? 0 : take(parent, at - step, -step, cells - taken));
        return;
    }
}

void layout_put(const Node *node, bool sizes, Buf *out)
{
    buf_put_uint(out, node->axis);
    buf_put_uint(
        out, (uint64_t)(sizes && node->parent ? rect_extent(node->rect, node->parent->axis) : node->weight));
    buf_put_uint(out, node->pane ? node->pane->object.id : (uint64_t)node->children.count);
    EACH (Node, child, node->children)
        layout_put(child, sizes, out);
}

static Node *get_node(Mux *mux, Reader *in, int depth)
{
    Axis axis = (Axis)reader_int(in, depth < DEPTH_MAX ? AXIS_DOWN : AXIS_NONE);
    int weight = reader_int(in, WEIGHT_MAX);
    uint64_t number = reader_uint(in);
    Pane *pane = axis ? NULL : mux_find(mux, KIND_PANE, number);
    Node *node = layout_leaf(pane && !pane->closed ? pane : NULL);
    node->axis = axis;
    while (axis && number-- && !in->failed) {
        Node *child = get_node(mux, in, depth + 1);
        if (child) {
            child->parent = node;
            list_add(&node->children, child);
        }
    }
    if (!node->pane && node->children.count < 2) {
        Node *only = node->children.count ? node->children.items[0] : NULL;
        node->children.count = 0;
        layout_free(node);
        if (!only)
            return NULL;
        node = only;
        node->parent = NULL;
    }
    node->weight = MAX(weight, 1);
    return node;
}

Node *layout_get(Mux *mux, Reader *in)
{
    Node *root = get_node(mux, in, 0);
    if (!in->failed)
        return root;
    layout_free(root);
    return NULL;
}
