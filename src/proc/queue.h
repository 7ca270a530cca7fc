/* Bytes that wait to be written. Taking from the front costs no more than what is taken. */
#pragma once
#include "base/buf.h"

typedef struct {
    Buf buf;
    size_t taken;
} Queue;

static inline Bytes queue_bytes(const Queue *queue)
{
    return (Bytes){buf_bytes(&queue->buf).data + queue->taken, queue->buf.len - queue->taken};
}

static inline void queue_clear(Queue *queue)
{
    buf_free(&queue->buf);
    queue->taken = 0;
}

static inline void queue_take(Queue *queue, size_t len)
{
    queue->taken += len;
    if (queue->taken == queue->buf.len) {
        queue_clear(queue);
    } else if (queue->taken > queue->buf.len / 2) {
        buf_consume(&queue->buf, queue->taken);
        queue->taken = 0;
    }
}
