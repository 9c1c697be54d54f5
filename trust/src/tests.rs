use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, GeneralSubtree, IsCa,
    Issuer, KeyPair, NameConstraints, date_time_ymd,
};

use super::*;

struct Made {
    der: CertificateDer<'static>,
    issuer: Issuer<'static, KeyPair>,
}

fn server(common_name: &str, alternatives: &[&str]) -> CertificateParams {
    let alternatives: Vec<_> = alternatives.iter().map(ToString::to_string).collect();
    let mut params = CertificateParams::new(alternatives).unwrap();
    params.distinguished_name.push(DnType::CommonName, common_name);
    params
}

fn authority(common_name: &str, alternatives: &[&str]) -> CertificateParams {
    let mut params = server(common_name, alternatives);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

fn make(params: CertificateParams, signer: Option<&Made>) -> Made {
    let key = KeyPair::generate().unwrap();
    let made = match signer {
        Some(signer) => params.signed_by(&key, &signer.issuer),
        None => params.self_signed(&key),
    };
    Made { der: made.unwrap().into(), issuer: Issuer::new(params, key) }
}

#[derive(Clone, Copy)]
enum Trust {
    Platform,
    Own,
    OwnForAnyHost,
}

/// `chain` starts with the server's certificate.
fn check(chain: &[&Made], host: &str, root: &Made, trust: Trust) -> Result<(), String> {
    #[allow(deprecated, reason = "it is the provider that the product uses")]
    let provider = crypto::ring::default_provider();
    let root = vec![root.der.clone()];
    let verifier = match trust {
        Trust::Platform => verifier(&provider, root, vec![], false),
        Trust::Own => verifier(&provider, vec![], root, true),
        Trust::OwnForAnyHost => verifier(&provider, vec![], root, false),
    };
    let chain: Vec<_> = chain.iter().map(|made| made.der.clone()).collect();
    let host = host.try_into().unwrap();
    let verdict = verifier.verify_server_cert(&chain[0], &chain[1..], &host, &[], UnixTime::now());
    verdict.map(drop).map_err(|why| format!("{why:?}"))
}

#[track_caller]
fn assert_refused(verdict: Result<(), String>, reason: &str) {
    assert!(verdict.as_ref().is_err_and(|why| why.contains(reason)), "{verdict:?}");
}

#[test]
fn an_authority_may_be_a_server_if_the_user_trusts_it_or_its_signer() {
    let [root, impostor] = [(); 2].map(|()| make(authority("db", &["db"]), None));
    for leaf in [&root, &make(authority("db", &["db"]), Some(&root))] {
        assert_eq!(check(&[leaf], "db", &root, Trust::Own), Ok(()));
        assert_refused(check(&[leaf], "other", &root, Trust::Own), "NotValidForName");
        assert_refused(check(&[leaf], "db", &impostor, Trust::OwnForAnyHost), "UnknownIssuer");
        assert_refused(check(&[leaf], "db", &root, Trust::Platform), "UnknownIssuer");
    }
}

#[test]
fn dates_and_purpose_count_whoever_signed() {
    let root = make(authority("root", &[]), None);
    let [mut old, mut early, mut client] = [(); 3].map(|()| authority("db", &[]));
    old.not_after = date_time_ymd(2001, 1, 1);
    early.not_before = date_time_ymd(3001, 1, 1);
    client.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
    for (params, reason) in [(old, "Expired"), (early, "NotValidYet"), (client, "InvalidPurpose")] {
        let (alone, signed) = (make(params.clone(), None), make(params, Some(&root)));
        assert_refused(check(&[&alone], "db", &alone, Trust::Own), reason);
        assert_refused(check(&[&signed], "db", &root, Trust::Own), reason);
    }
}

#[test]
fn names_match_as_in_libpq() {
    let root = make(authority("root", &[]), None);
    for (common_name, alternatives, host, fits) in [
        ("DB.example", &[][..], "db.example", true),
        ("db.example", &[], "other.example", false),
        ("db.example", &["other.example"], "db.example", false),
        ("db.example", &["192.0.2.1"], "db.example", true),
        ("*.example", &[], "db.example", true),
        ("*.example", &[], "a.db.example", false),
        ("192.0.2.1", &["db.example"], "192.0.2.1", true),
        ("192.0.2.1", &["192.0.2.2"], "192.0.2.1", false),
        ("192.0.2.1", &["192.0.2.2"], "192.0.2.2", true),
        ("*.0.2.1", &[], "192.0.2.1", false),
    ] {
        let leaf = make(server(common_name, alternatives), Some(&root));
        let verdict = check(&[&leaf], host, &root, Trust::Own);
        assert_eq!(verdict.is_ok(), fits, "{common_name} {alternatives:?} {host}: {verdict:?}");
        assert_eq!(check(&[&leaf], host, &root, Trust::OwnForAnyHost), Ok(()));
    }
}

#[test]
fn the_platform_s_roots_vouch_only_for_alternative_names() {
    let root = make(authority("root", &[]), None);
    let [named, bare] = [&["db"][..], &[]].map(|names| make(server("db", names), Some(&root)));
    assert_eq!(check(&[&named], "db", &root, Trust::Platform), Ok(()));
    assert_refused(check(&[&named], "other", &root, Trust::Platform), "NotValidForName");
    assert_refused(check(&[&bare], "db", &root, Trust::Platform), "NotValidForName");
}

#[test]
fn an_authority_keeps_to_its_limit_on_names() {
    let root = make(authority("root", &[]), None);
    let mut limited = authority("limited", &[]);
    let permitted_subtrees = vec![GeneralSubtree::DnsName("inside".into())];
    limited.name_constraints =
        Some(NameConstraints { permitted_subtrees, excluded_subtrees: vec![] });
    let limited = make(limited, Some(&root));
    for (params, host, fits) in [
        (server("db", &["db.inside"]), "db.inside", true),
        (server("db.outside", &[]), "db.outside", false),
        (authority("db", &["db.outside"]), "db.outside", false),
    ] {
        let leaf = make(params, Some(&limited));
        assert_eq!(check(&[&leaf], host, &limited, Trust::Own).is_ok(), fits);
        assert_eq!(check(&[&leaf, &limited], host, &root, Trust::Own).is_ok(), fits);
    }
}
