//! Which of this machine's addresses a friend can use. It is read from the system: nothing is sent.

use std::net::IpAddr;

/// How the names of containers', virtual machines' and VPNs' interfaces start.
const VIRTUAL: &[&str] = &[
    "br-",
    "bridge",
    "cni",
    "docker",
    "lxc",
    "lxd",
    "podman",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "vboxnet",
    "veth",
    "virbr",
    "virtualbox",
    "vmnet",
    "vmware",
    "wg",
    "zt",
];

struct Interface {
    name: String,
    ip: IpAddr,
    point_to_point: bool,
}

/// The best address at which to reach a listener on `ip`; loopback if there is no network.
pub(super) fn address_for(ip: IpAddr) -> IpAddr {
    if !ip.is_unspecified() {
        return ip;
    }
    // Only on Windows does a listener on `[::]` turn IPv4 away.
    let served = |own: IpAddr| own.is_ipv4() == ip.is_ipv4() || (own.is_ipv4() && !cfg!(windows));
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let interfaces = interfaces.filter(|it| it.is_oper_up() && served(it.ip()));
    let interfaces =
        interfaces.map(|it| Interface { ip: it.ip(), point_to_point: it.is_p2p(), name: it.name });
    // Linux's routing table. Elsewhere the interfaces' names and order decide.
    let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
    best(interfaces, &routes).unwrap_or_else(|| loopback_for(ip))
}

/// Where this machine reaches its own listener on `ip`.
pub(super) fn loopback_for(ip: IpAddr) -> IpAddr {
    match ip {
        _ if !ip.is_unspecified() => ip,
        IpAddr::V4(_) => std::net::Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(_) => std::net::Ipv6Addr::LOCALHOST.into(),
    }
}

fn best(interfaces: impl Iterator<Item = Interface>, routes: &str) -> Option<IpAddr> {
    let usable = |it: &Interface| match it.ip {
        IpAddr::V4(ip) => !ip.is_loopback(),
        IpAddr::V6(ip) => !ip.is_loopback() && !ip.is_unicast_link_local(),
    };
    let rank = |it: &Interface| {
        let name = it.name.to_lowercase();
        let unreal = it.point_to_point || VIRTUAL.iter().any(|start| name.starts_with(start));
        let self_assigned = matches!(it.ip, IpAddr::V4(ip) if ip.is_link_local());
        let metric = default_route_metric(routes, &it.name).unwrap_or(u64::MAX);
        (self_assigned, unreal, metric, it.ip.is_ipv6())
    };
    interfaces.filter(usable).min_by_key(rank).map(|it| it.ip)
}

fn default_route_metric(routes: &str, interface: &str) -> Option<u64> {
    let metric = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name, "00000000", _, _, _, _, metric, "00000000", ..] if name == interface => {
            metric.parse().ok()
        }
        _ => None,
    };
    routes.lines().filter_map(metric).min()
}

/// Whether the internet has routes to this address.
pub(super) fn is_public(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => {
            let behind_a_carrier = matches!(ip.octets(), [100, 64..128, ..]);
            let reserved = ip.is_loopback() || ip.is_link_local() || ip.is_documentation();
            !(ip.is_private() || behind_a_carrier || reserved)
        }
        IpAddr::V6(ip) => matches!(ip.segments()[0], 0x2000..0x4000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROUTES: &str = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT\n\
        wg0 00000000 00000000 0001 0 0 0 00000000 0 0 0\n\
        wlan0 00000000 0101A8C0 0003 0 0 600 00000000 0 0 0\n\
        eth0 00000000 0102A8C0 0003 0 0 100 00000000 0 0 0\n\
        eth1 0003A8C0 00000000 0001 0 0 0 00FFFFFF 0 0 0\n";

    #[test]
    fn the_real_network_beats_containers_vpns_and_loopback() {
        let mut worst_first = vec![
            ("lo", "127.0.0.1"),
            ("eth0", "fe80::1"),
            ("eth2", "169.254.0.9"),
            ("docker0", "172.17.0.1"),
            ("wg0", "10.8.0.2"),
            ("eth1", "192.168.3.5"),
            ("wlan0", "192.168.1.5"),
            ("eth0", "fd00::5"),
            ("eth0", "192.168.2.5"),
        ];
        let choose = |interfaces: &[(&str, &str)]| {
            let interface = |(name, ip): &(&str, &str)| Interface {
                name: name.to_string(),
                ip: ip.parse().unwrap(),
                point_to_point: false,
            };
            best(interfaces.iter().map(interface), ROUTES)
        };
        while worst_first.len() > 2 {
            let chosen = choose(&worst_first);
            assert_eq!(chosen, worst_first.pop().unwrap().1.parse().ok());
        }
        assert_eq!(choose(&worst_first), None);
    }

    #[test]
    fn addresses_behind_a_router_or_a_carrier_are_not_public() {
        let public = |ip: &str| is_public(ip.parse().unwrap());
        for ip in ["10.0.0.2", "172.16.0.2", "192.168.1.2", "100.64.0.2", "169.254.0.2", "fd00::2"]
        {
            assert!(!public(ip), "{ip}");
        }
        assert!(public("100.128.0.2") && public("2a00::2"));
    }
}
