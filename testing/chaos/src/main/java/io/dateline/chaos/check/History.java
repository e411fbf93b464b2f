package io.dateline.chaos.check;

import static io.dateline.chaos.check.Violation.CHANGED_FILE;
import static io.dateline.chaos.check.Violation.EARLY_SUCCESS;
import static io.dateline.chaos.check.Violation.PARTIAL_FILE;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.inotify.Event;

/**
 * What has been visible under the root, from the NameNode's edits in their order. A file may appear
 * only by the renaming of a closed file, and never change. After a partition's marker, only late
 * files may. The observers of other stores, which have no edit log, report files and markers
 * directly.
 */
public final class History {
  static final String QUARANTINE = "_quarantine";

  static final String MARKER = "_SUCCESS";
  private static final String MARKER_DRAFT = "_MARKING.";
  private static final Pattern EVENT_COUNT =
      Pattern.compile("-(\\d+)(-late)?(-merged)?\\.[\\w.]+$");
  private static final String PROBE = ".dateline-";

  private final Violations violations;
  private final Consumer<String> journal;

  /** The sizes of the hidden files that are closed. */
  private final Map<String, Long> closed = new HashMap<>();

  private final Map<String, Long> published = new TreeMap<>();
  private final Map<String, Long> markedMillis = new TreeMap<>();
  private final Set<String> withFiles = new TreeSet<>();
  private final Set<String> doomed = new HashSet<>();
  private final Set<String> repaired = new TreeSet<>();

  /** For each partition, the events whose files a merge has deleted and not yet replaced. */
  private final Map<String, Long> beingMerged = new HashMap<>();

  private final Set<String> formerRoots = new HashSet<>();
  private volatile String root;
  private long namedEvents;
  private boolean allowsMerges;

  public History(String root, Violations violations, Consumer<String> journal) {
    this.root = root + "/";
    this.violations = violations;
    this.journal = journal;
  }

  static boolean isLate(String path) {
    return path.contains("-late.") || path.contains("-late-merged.");
  }

  static boolean isMerged(String path) {
    return path.contains("-merged.");
  }

  /**
   * Until a partition is marked, its ordinary files may be deleted, and a merged one may follow.
   */
  public synchronized void allowMerges() {
    allowsMerges = true;
  }

  /**
   * Picks an ordinary file of the latest marked partition that has one, which may then be deleted.
   */
  public synchronized Optional<String> doomFile() {
    Optional<String> file =
        published.keySet().stream()
            .filter(path -> !isLate(path) && markedMillis.containsKey(partitionOf(path)))
            .max(Comparator.naturalOrder());
    file.ifPresent(doomed::add);
    return file;
  }

  /** Whether a doomed file was deleted there, so that its events can only come back late. */
  synchronized boolean needsRepair(String partition) {
    return repaired.contains(partition);
  }

  /** How many events the published files hold, if their names are to be believed. */
  public synchronized long namedEvents() {
    return namedEvents;
  }

  /** Each published file's size when it was closed. */
  public synchronized Map<String, Long> published() {
    return new TreeMap<>(published);
  }

  /** When each partition's marker was created. */
  public synchronized Map<String, Long> markedMillis() {
    return new TreeMap<>(markedMillis);
  }

  synchronized boolean isMarked(String partition) {
    return markedMillis.containsKey(partition);
  }

  synchronized Set<String> partitionsWithFiles() {
    return new TreeSet<>(withFiles);
  }

  synchronized void apply(Event edit) {
    if (edit instanceof Event.CreateEvent create) {
      if (formerRoots.contains(create.getPath() + "/")) {
        violations.add(Violation.MISFILED, create.getPath() + " was made again after it had moved");
      }
      if (create.getiNodeType() == Event.CreateEvent.INodeType.FILE) {
        created(create.getPath(), create.getCtime());
      }
    } else if (edit instanceof Event.CloseEvent close) {
      if (!isVisible(close.getPath())) {
        closed.put(close.getPath(), close.getFileSize());
      }
    } else if (edit instanceof Event.RenameEvent rename) {
      renamed(rename.getSrcPath(), rename.getDstPath(), rename.getTimestamp());
    } else if (edit instanceof Event.AppendEvent append) {
      changed(append.getPath(), "appended to");
    } else if (edit instanceof Event.TruncateEvent truncate) {
      changed(truncate.getPath(), "truncated");
    } else if (edit instanceof Event.UnlinkEvent unlink) {
      deleted(unlink.getPath());
    }
  }

  synchronized void appeared(String path, long sizeBytes) {
    if (published.put(path, sizeBytes) != null) {
      violations.add(CHANGED_FILE, path + " was replaced");
    }
    namedEvents += eventsIn(path);
    String partition = partitionOf(path);
    if (!partition.equals(QUARANTINE)) {
      withFiles.add(partition);
      if (!isLate(path) && markedMillis.containsKey(partition)) {
        violations.add(
            EARLY_SUCCESS, path + " appeared after its partition was marked, and is not late");
      }
    }
  }

  synchronized void marked(String partition, long timeMillis) {
    if (markedMillis.putIfAbsent(partition, timeMillis) != null) {
      violations.add(CHANGED_FILE, partition + " was marked again");
    } else {
      journal.accept("seen: " + partition + ", marked at " + Instant.ofEpochMilli(timeMillis));
    }
  }

  synchronized void deleted(String path) {
    if (doomed.remove(path)) {
      repaired.add(partitionOf(path));
    } else if (allowsMerges && published.containsKey(path) && isMergeable(path)) {
      beingMerged.merge(partitionOf(path), eventsIn(path), Long::sum);
    } else {
      changed(path, "deleted");
      return;
    }
    published.remove(path);
    namedEvents -= eventsIn(path);
  }

  private void created(String path, long timeMillis) {
    if (!isVisible(path)) {
      closed.remove(path);
    } else if (!path.endsWith("/" + MARKER)) {
      violations.add(PARTIAL_FILE, path + " was written in place");
    } else {
      marked(partitionOf(path), timeMillis);
    }
  }

  private void renamed(String from, String to, long timeMillis) {
    if (root.equals(from + "/")) {
      rootMoved(to + "/");
      return;
    }
    Long size = closed.get(from);
    changed(from, "renamed");
    if (!isVisible(to)) {
      return;
    }
    if (to.endsWith("/" + MARKER)) {
      created(to, timeMillis);
      return;
    }
    if (size == null) {
      violations.add(PARTIAL_FILE, to + " was published before it was closed");
      return;
    }
    if (isMerged(to) && beingMerged.merge(partitionOf(to), -eventsIn(to), Long::sum) < 0) {
      violations.add(Violation.DOUBLED, to + " appeared while its inputs were still visible");
    }
    appeared(to, size);
  }

  private void rootMoved(String newRoot) {
    for (Map<String, Long> files : List.of(closed, published)) {
      for (String path : List.copyOf(files.keySet())) {
        if (path.startsWith(root)) {
          files.put(newRoot + path.substring(root.length()), files.remove(path));
        }
      }
    }
    formerRoots.add(root);
    root = newRoot;
  }

  private boolean isMergeable(String path) {
    return !isLate(path)
        && withFiles.contains(partitionOf(path))
        && !markedMillis.containsKey(partitionOf(path));
  }

  private static long eventsIn(String path) {
    Matcher count = EVENT_COUNT.matcher(path);
    return count.find() ? Long.parseLong(count.group(1)) : 0;
  }

  private void changed(String path, String how) {
    closed.remove(path);
    if (isVisible(path)) {
      violations.add(CHANGED_FILE, path + " was " + how);
    }
  }

  boolean isVisible(String path) {
    return path.startsWith(root)
        && !(path + "/").startsWith(root + "_dateline/")
        && !path.contains("/" + MARKER_DRAFT)
        && !path.contains("/" + PROBE);
  }

  public String partitionOf(String path) {
    return path.substring(root.length()).split("/", 2)[0];
  }
}
