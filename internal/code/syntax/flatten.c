#include "flatten.h"

typedef struct { uint32_t row, column; } TSPoint;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_child_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_is_missing(TSNode);
uint32_t ts_language_field_count(const void *);

uint32_t assay_count(const TSNode *root) { return ts_node_descendant_count(*root); }

uint32_t assay_field_count(const void *language) { return ts_language_field_count(language); }

uint32_t assay_flatten(const TSNode *root, FlatNode *out, uint32_t capacity) {
  TSTreeCursor cursor = ts_tree_cursor_new(*root);
  uint32_t count = 0;
  bool more = true;
  while (more && count < capacity) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    bool broken = ts_node_is_error(node) || ts_node_is_missing(node);
    FlatNode flat = {
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .row = ts_node_start_point(node).row,
        .end_row = ts_node_end_point(node).row,
        .children = ts_node_child_count(node),
        .symbol = ts_node_symbol(node),
        .field = ts_tree_cursor_current_field_id(&cursor),
        .flags = (ts_node_is_named(node) ? FLAT_NAMED : 0) | (broken ? FLAT_BROKEN : 0),
    };
    out[count++] = flat;
    if (flat.children > 0 && ts_tree_cursor_goto_first_child(&cursor)) continue;
    while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) more = ts_tree_cursor_goto_parent(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return count;
}
