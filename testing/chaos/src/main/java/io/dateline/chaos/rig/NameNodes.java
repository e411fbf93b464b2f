package io.dateline.chaos.rig;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.net.NetUtils;

/** One NameNode, or an active one and its standby. For two, this is the failover controller. */
public final class NameNodes {
  private static final StateChangeRequestInfo BY_HAND =
      new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);

  private interface Request {
    void send(HAServiceProtocol nameNode) throws IOException;
  }

  private final List<String> addresses;
  private final Configuration settings;
  private final List<Node> nodes = new ArrayList<>();
  private volatile int active;

  NameNodes(List<String> addresses, Configuration settings) {
    this.addresses = addresses;
    this.settings = settings;
  }

  public boolean hasStandby() {
    return addresses.size() > 1;
  }

  public Node active() {
    return nodes.get(active);
  }

  public Node standby() {
    return nodes.get(1 - active);
  }

  /** Has the active one step down, and the standby take over. */
  public void failOver() throws InterruptedException {
    insist(active, nameNode -> nameNode.transitionToStandby(BY_HAND));
    promoteStandby();
  }

  /** Only once the active one has stepped down or been killed. */
  public void promoteStandby() throws InterruptedException {
    promote(1 - active);
  }

  void add(Node node) {
    nodes.add(node);
  }

  public List<Node> nodes() {
    return nodes;
  }

  void promote(int id) throws InterruptedException {
    insist(id, nameNode -> nameNode.transitionToActive(BY_HAND));
    active = id;
  }

  void awaitAnswer(int id) throws InterruptedException {
    insist(id, HAServiceProtocol::getServiceStatus);
  }

  void awaitStandby() throws InterruptedException {
    if (hasStandby()) {
      awaitAnswer(1 - active);
    }
  }

  private void insist(int id, Request request) throws InterruptedException {
    Wait.until(
        nodes.get(id).name() + " to obey its failover controller",
        () -> {
          nodes.get(id).requireAlive();
          try (var nameNode =
              new HAServiceProtocolClientSideTranslatorPB(
                  NetUtils.createSocketAddr(addresses.get(id)), settings)) {
            request.send(nameNode);
          }
          return true;
        });
  }
}
