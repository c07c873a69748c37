#include <stdbool.h>
#include <stdint.h>

// These mirror tree-sitter's api.h, which the binding links but does not let
// other packages include.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;

enum { FLAT_NAMED = 1, FLAT_BROKEN = 2 };

// FlatNode is one node of a tree that is listed parents first.
typedef struct {
  uint32_t start, end, row, end_row, children;
  uint16_t symbol, field, flags;
} FlatNode;

uint32_t assay_count(const TSNode *root);
uint32_t assay_flatten(const TSNode *root, FlatNode *out, uint32_t capacity);
uint32_t assay_field_count(const void *language);
