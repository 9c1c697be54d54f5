//! What the page's routes answer. The page itself is tested in a browser, from `web/tests`.

use axum::body::{Body, to_bytes};
use axum::http::{Request, StatusCode};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use url::Url;

use super::*;

async fn fetch(path: &str, encodings: &str) -> (StatusCode, HeaderMap, Vec<u8>) {
    let request = Request::get(path).header(header::ACCEPT_ENCODING, encodings).body(Body::empty());
    let response =
        TowerToHyperService::new(router::<()>(None)).call(request.unwrap()).await.unwrap();
    let (head, body) = response.into_parts();
    (head.status, head.headers, to_bytes(body, usize::MAX).await.unwrap().to_vec())
}

#[tokio::test]
async fn every_screen_finds_its_assets_under_an_unknown_prefix() {
    for path in ["/", "/local", "/leaderboard/", "/join/K7M2-QX9A", "/game/abc/", "/player/abc"] {
        let (status, headers, html) = fetch(path, "").await;
        assert_eq!(status, StatusCode::OK, "{path}");
        assert_eq!(headers[header::CACHE_CONTROL], "no-cache");
        assert_eq!(headers[header::CONTENT_SECURITY_POLICY], policy::COMMON);

        let seen_at = Url::parse(&format!("http://example.org/games/ttt{path}")).unwrap();
        let html = String::from_utf8(html).unwrap();
        let links: Vec<_> = html.split('"').filter(|part| part.contains("assets/")).collect();
        assert_eq!(links.len(), ASSETS.len());
        for link in links {
            let address = seen_at.join(link).unwrap();
            let (status, headers, _) =
                fetch(address.path().strip_prefix("/games/ttt").unwrap(), "").await;
            assert_eq!(status, StatusCode::OK, "{link} from {path}");
            assert!(headers[header::CACHE_CONTROL].to_str().unwrap().contains("immutable"));
        }
    }
}

#[tokio::test]
async fn every_screen_leads_to_the_manifest_and_its_icons_under_an_unknown_prefix() {
    let root = Url::parse("http://example.org/games/ttt/").unwrap();
    let get = async |url: &Url| fetch(url.path().strip_prefix("/games/ttt").unwrap(), "").await;
    for path in ["", "people", "challenge/abc/"] {
        let screen = root.join(path).unwrap();
        let html = String::from_utf8(get(&screen).await.2).unwrap();
        let link = html.split('"').find(|part| part.ends_with("manifest.json")).unwrap();
        let address = screen.join(link).unwrap();
        let manifest: serde_json::Value = serde_json::from_slice(&get(&address).await.2).unwrap();
        let resolved = |link: &serde_json::Value| address.join(link.as_str().unwrap()).unwrap();
        assert_eq!(resolved(&manifest["start_url"]), root);
        for icon in manifest["icons"].as_array().unwrap() {
            let png = get(&resolved(&icon["src"])).await.2;
            let side = u32::from_be_bytes(png[16..20].try_into().unwrap());
            assert_eq!(icon["sizes"], format!("{side}x{side}"));
        }
    }
}

#[tokio::test]
async fn another_versions_assets_are_not_answered_with_this_ones() {
    assert_eq!(fetch("/assets/0000000000000000/page.js", "").await.0, StatusCode::NOT_FOUND);
}

#[tokio::test]
async fn assets_are_compressed_only_for_those_who_accept_it() {
    let path = format!("/assets/{VERSION}/page.js");
    for (encodings, gzip) in
        [("gzip, br", true), ("br, GZIP;q=0.5", true), ("gzip; q=0", false), ("", false)]
    {
        let (_, headers, body) = fetch(&path, encodings).await;
        assert_eq!(headers.contains_key(header::CONTENT_ENCODING), gzip, "{encodings}");
        assert_eq!(body.starts_with(&[0x1f, 0x8b]), gzip, "{encodings}");
    }
}

#[test]
fn the_whole_page_is_under_72_kb_compressed() {
    let bytes = DOCUMENT.len() + ASSETS.iter().map(|asset| asset.gzip.len()).sum::<usize>();
    assert!(bytes < 72_000, "{bytes} bytes");
}
