//! What a browser is given, at any address.

use crate::support::{Response, TestServer, request};

const AS_A_BROWSER: &str = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";

async fn browse(server: &TestServer, path: &str) -> Response {
    request(server.addr, "GET", path, &[("accept", AS_A_BROWSER)], Vec::new()).await
}

/// Where a relative link on the page at `path` leads.
fn resolve(path: &str, link: &str) -> String {
    let mut parts = Vec::from_iter(path.split('/'));
    parts.truncate(parts.len() - 1 - link.matches("../").count());
    format!("{}/{}", parts.join("/"), link.trim_start_matches("../"))
}

#[tokio::test]
async fn an_address_that_means_nothing_gives_the_page_with_working_assets() {
    let server = TestServer::one_process(
        &["--no-rate-limits", "--public-url", "http://example.test/games/ttt"],
        &[],
    );
    let strays =
        ["/join", "/join/", "/game/", "/join/K7M2-QX9A/more/", "/local//", "/apiary", "/%FF"];
    for prefix in ["", "/games/ttt"] {
        for (status, path) in
            strays.map(|path| (404, path)).into_iter().chain([(200, "/game/abc/")])
        {
            let path = format!("{prefix}{path}");
            let page = browse(&server, &path).await;
            assert_eq!(page.status, status, "{path}");
            assert!(page.header("content-security-policy").contains("script-src 'self'"), "{path}");
            let script = page.text().split('"').find(|part| part.ends_with("page.js")).unwrap();
            let address = resolve(&path, script);
            assert!(address.starts_with(&format!("{prefix}/assets/")), "{address} from {path}");
            assert_eq!(server.get(&address).await.status, 200, "{address} from {path}");
        }
    }
    let deep = browse(&server, &"/a".repeat(65)).await;
    assert!(
        deep.status == 404 && deep.header("content-type").starts_with("text/plain"),
        "{deep:?}"
    );
}

#[tokio::test]
async fn a_program_still_gets_an_error_object() {
    let server = TestServer::start();
    for path in ["/api", "/api/", "/api/nothing"] {
        browse(&server, path).await.expect(404, "error");
    }
    for (method, accept) in [("GET", "*/*"), ("GET", "text/html;q=0"), ("POST", AS_A_BROWSER)] {
        let answer =
            request(server.addr, method, "/join/", &[("accept", accept)], Vec::new()).await;
        answer.expect(404, "error");
        assert_eq!(answer.header("vary"), "Accept");
    }
}

#[tokio::test]
async fn the_policy_names_the_page_s_own_socket() {
    let server = TestServer::start();
    let own = format!("connect-src 'self' ws://{0} wss://{0}", server.addr);
    for path in ["/", "/join/"] {
        let page = browse(&server, path).await;
        assert!(page.header("content-security-policy").ends_with(&own), "{page:?}");
    }
}
