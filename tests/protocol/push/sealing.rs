//! What a message looks like on its way: its encryption, signature and contact.

use super::*;

#[test]
fn the_tests_browser_reads_the_example_of_rfc_8291() {
    let browser =
        Browser::with_keys("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94", "BTBZMqHH6r4Tts7J_aSIgg");
    let body = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLoc\
        InmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
    let text = browser.decrypt(&BASE64_URL_SAFE_NO_PAD.decode(body).unwrap());
    assert_eq!(text, b"When I grow up, I want to be a watermelon");
}

#[tokio::test]
async fn a_message_is_encrypted_and_signed_with_a_key_that_outlives_a_restart() {
    let mut scene = Scene::new().await;
    let key = key_of(&scene.server).await;
    assert_ne!(key, key_of(&TestServer::start()).await);
    let mut topics = HashSet::new();
    for _before_and_after_a_restart in 0..2 {
        let game = scene.challenge().await;
        let post = scene.service.next().await;
        let message = scene.browser.read(&post);
        assert!(message["kind"] == "challenge" && message["game"] == game["game"], "{message}");
        assert!(message.to_string().contains("Ada"), "{message}");

        let claims = post.claims(&key);
        assert_eq!(claims["aud"], format!("https://{}", scene.service.addr));
        assert_eq!(claims["sub"], "mailto:noughts@example.com");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
        assert!((now + 3600..now + 24 * 3600).contains(&claims["exp"].as_u64().unwrap()));
        assert_eq!([post.header("ttl"), post.header("urgency")], ["259200", "high"]);
        let topic = post.header("topic");
        assert!(topic.len() == 32 && BASE64_URL_SAFE_NO_PAD.decode(topic).is_ok());
        assert!(!topic.contains(game["game"].as_str().unwrap()) && topics.insert(topic.to_owned()));

        scene.server.restart();
        for _each_node in 0..3 {
            assert_eq!(key_of(&scene.server).await, key);
        }
        scene.ada = back(&scene.server, &scene.ada).await;
    }
}

#[tokio::test]
async fn the_contact_is_the_operator_s_choice() {
    let mut scene = Scene::with(&["--push-contact", "ada@example.org"]).await;
    scene.challenge().await;
    let key = key_of(&scene.server).await;
    assert_eq!(scene.service.next().await.claims(&key)["sub"], "mailto:ada@example.org");
}
