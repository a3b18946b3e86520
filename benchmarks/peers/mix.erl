%% `mix` on a torus, with an Erlang process for each vertex.
%% Arguments: SIDE ROUNDS. Prints the seconds that the rounds took, and the sum of the outputs.
-module(mix).
-export([main/1]).

main([SideText, RoundsText]) ->
    Side = list_to_integer(SideText),
    Rounds = list_to_integer(RoundsText),
    Main = self(),
    Vertices = lists:seq(0, Side * Side - 1),
    Pids = list_to_tuple([spawn(fun() -> vertex(Main, V, Rounds) end) || V <- Vertices]),
    At = fun(Row, Column) ->
        element((Row + Side) rem Side * Side + (Column + Side) rem Side + 1, Pids)
    end,
    Start = erlang:monotonic_time(microsecond),
    [At(R, C) ! {neighbours, At(R + 1, C), At(R - 1, C), At(R, C + 1), At(R, C - 1)}
     || V <- Vertices, R <- [V div Side], C <- [V rem Side]],
    Total = lists:sum([receive {output, X} -> X end || _ <- Vertices]),
    Taken = (erlang:monotonic_time(microsecond) - Start) / 1.0e6,
    io:format("~f ~b~n", [Taken, Total band 16#ffffffff]),
    halt().

vertex(Main, V, Rounds) ->
    receive {neighbours, A, B, C, D} -> Main ! {output, rounds(Rounds, V, A, B, C, D)} end.

rounds(0, X, _, _, _, _) -> X;
rounds(Left, X, A, B, C, D) ->
    %% One small integer holds the value and the round's parity, so that nothing is copied.
    Parity = Left band 1,
    Message = X bsl 1 bor Parity,
    A ! Message, B ! Message, C ! Message, D ! Message,
    Sum = take(Parity) + take(Parity) + take(Parity) + take(Parity),
    rounds(Left - 1, (3 * X + Sum + 1) band 16#ffffffff, A, B, C, D).

take(Parity) ->
    receive Message when is_integer(Message), Message band 1 =:= Parity -> Message bsr 1 end.
