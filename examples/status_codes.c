/* Takes the status codes out of three log lines, through the C interface. */
#include <harrow/harrow.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(harrow_status status) {
  if (status == HARROW_OK) return;
  fprintf(stderr, "%s\n", harrow_error_message());
  exit(EXIT_FAILURE);
}

/* The column's buffers are on the stack, so there is nothing to free. */
static void release_schema(struct ArrowSchema* schema) { schema->release = NULL; }
static void release_array(struct ArrowArray* array) { array->release = NULL; }

int main(void) {
  const char* text = "(\\d{3})$";
  const harrow_compile_options options = {.size = sizeof options, .dialect = "re2"};
  harrow_pattern* pattern = NULL;
  check(harrow_compile((harrow_text){text, strlen(text)}, &options, &pattern));

  const harrow_request request = {.size = sizeof request, .operation = "extract"};
  harrow_prepared* extract = NULL;
  check(harrow_prepare(pattern, &request, &extract));
  harrow_pattern_free(pattern);

  const int32_t offsets[] = {0, 10, 15, 26};
  const void* buffers[] = {NULL, offsets, "GET /a 200noisePOST /b 502"};
  const struct ArrowSchema schema = {.format = "u", .release = release_schema};
  const struct ArrowArray lines = {
      .length = 3, .n_buffers = 3, .buffers = buffers, .release = release_array};

  struct ArrowSchema result_schema;
  struct ArrowArray result;
  check(harrow_run(extract, &schema, &lines, NULL, &result_schema, &result));
  const int32_t* ends = result.children[0]->buffers[1];
  const char* codes = result.children[0]->buffers[2];
  for (int64_t row = 0; row < result.length; ++row)
    printf("[%.*s]\n", ends[row + 1] - ends[row], codes + ends[row]);

  result.release(&result);
  result_schema.release(&result_schema);
  harrow_prepared_free(extract);
  return EXIT_SUCCESS;
}
