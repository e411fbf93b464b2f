package io.dateline.parquet.write;

/** A stretch of one column's cells, laid out for loops that do one thing each. For one thread. */
public final class ColumnRun {
  static final int MAX_CELLS = 1024;

  final int[] repetitions = new int[MAX_CELLS];
  final int[] definitions = new int[MAX_CELLS];
  int cells;

  /** Where each value that is not null starts and ends. */
  final int[] starts = new int[MAX_CELLS];

  final int[] ends = new int[MAX_CELLS];
  int values;

  /** Room for the values' keys and ids in a dictionary. */
  final long[] keys = new long[MAX_CELLS];

  final int[] ids = new int[MAX_CELLS];

  public void addLevels(int repetition, int definition) {
    repetitions[cells] = repetition;
    definitions[cells++] = definition;
  }

  /** Gives the last cell a value. */
  public void addValue(int start, int end) {
    starts[values] = start;
    ends[values++] = end;
  }

  public boolean isFull() {
    return cells == MAX_CELLS;
  }

  public void clear() {
    cells = 0;
    values = 0;
  }
}
