def test_play_passes_the_table_and_options_to_serve(run_cli, monkeypatch):
    calls = []
    monkeypatch.setattr("minipnn.cli.commands.play.serve", lambda *args: calls.append(args))
    run_cli("play")
    run_cli("play", "iris.csv", "--drop", "1,2", "--no-browser", "--port", "8123")
    default_call, (table, port, open_browser) = calls
    assert default_call == (None, 0, True)
    assert (table.features, port, open_browser) == (["petal_length", "petal_width"], 8123, False)
