package io.dateline.landing.path;

import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds a template's latest partitions without walking the tree. It renders ever earlier times, and
 * lists only the directories that lie above what they render.
 */
public final class PartitionFinder {
  /** Reaches back 27 years of days, a year of hours or a week of minutes. */
  private static final int MAX_STEPS = 20_000;

  private final PathTemplate template;
  private final Directories.Lister lister;
  private final Map<String, Set<String>> listings = new HashMap<>();
  private final Map<String, List<String>> matches = new HashMap<>();

  public PartitionFinder(PathTemplate template, Directories.Lister lister) {
    this.template = template.directoryOnAnyHost();
    this.lister = lister;
  }

  public PartitionFinder(PathTemplate template, Storage storage) {
    this(template, directory -> Directories.namesIn(storage, directory));
  }

  /** The partitions, each with its end, of the last periods up to a time that have any. */
  public Map<String, Long> latest(int periods, long untilMillis) throws IOException {
    // Half a slot, because a day on which clocks go forward is short.
    long stepMillis = (template.slotMillis().orElse(0) + 1) / 2;
    List<String> anyHeaders =
        Collections.nCopies(template.headerNames().size(), Directories.ANY_VALUE);
    Map<String, Long> found = new HashMap<>();
    Set<String> tried = new HashSet<>();
    int left = periods;
    for (int step = 0; step < MAX_STEPS && left > 0; step++) {
      OutputPath outputPath = render(untilMillis - step * stepMillis, anyHeaders);
      if (tried.add(outputPath.directory())) {
        List<String> directories = existing(outputPath.directory());
        directories.forEach(directory -> found.put(directory, outputPath.endMillis()));
        left -= directories.isEmpty() ? 0 : 1;
      }
    }
    return found;
  }

  private OutputPath render(long timeMillis, List<String> headers) throws IOException {
    try {
      return template.render(timeMillis, headers);
    } catch (UnplaceableException e) {
      throw new IOException("Cannot look for " + template.directory() + ": it is too long.", e);
    }
  }

  private List<String> existing(String pattern) throws IOException {
    List<String> reached = List.of(template.root());
    for (String name : pattern.substring(template.root().length()).split("/", -1)) {
      if (!name.isEmpty()) {
        List<String> children = new ArrayList<>();
        for (String parent : reached) {
          children.addAll(childrenLike(parent, name));
        }
        reached = children;
      }
    }
    return reached;
  }

  private List<String> childrenLike(String parent, String name) throws IOException {
    Set<String> names = namesIn(parent);
    if (!name.contains(Directories.ANY_VALUE)) {
      return names.contains(name) ? List.of(parent + "/" + name) : List.of();
    }
    return matches.computeIfAbsent(
        parent + "/" + name,
        unused ->
            names.stream()
                .filter(Directories.patternOf(name).asMatchPredicate())
                .map(child -> parent + "/" + child)
                .toList());
  }

  /** None for a stray file that is named like a partition. */
  private Set<String> namesIn(String directory) throws IOException {
    Set<String> names = listings.get(directory);
    if (names == null) {
      names = Set.copyOf(lister.namesIn(directory.isEmpty() ? "/" : directory));
      listings.put(directory, names);
    }
    return names;
  }
}
