# Words that a name may contain, by what they suggest. Names are split at `_` and at capitals.
label: [target, targets, label, labels, y, outcome, response, truth, prediction, predict, forecast,
        direction, signal, class, trend]
ahead: [next, future, forward, fwd, lead, tomorrow, ahead, horizon, after, end, post, following]
feature: [x, feature, features, feat, feats, indicator, indicators, predictors]
entity: [people, patient, patientid, pat, lesion, subject, subj, subjectid, participant, speaker, person,
         animal, mouse, donor, volunteer, user, userid, customer, customerid, client, driver, deviceid]
# Entities that a model is often meant to meet again, so that sharing them may be intended.
returning-entity: [user, userid, customer, customerid, client, device, driver, person, people]
id: [id, ids, uid]
identifier: [id, ids, idx, index, no, nr, nbr, num, number, code, key, name, uid]
time: [date, dates, datetime, time, timestamp, ts, ds, dt, day, week, month, year, period, at, dteday]
moment: [date, dates, datetime, time, timestamp, ts, ds, at]
# What is known ahead of the day that it describes.
calendar: [calendar, holiday, holidays, weekend, weekday, dayofweek]
# A name that starts so is a measure of an entity, and not its id.
measure: [len, length, count, cnt, n, num, mean, avg, total, size, is, has]
price-bar: [open, high, low, close]
train: [train, training, trn, xtrain, ytrain, trainset, trainloader]
test: [test, testing, tst, holdout, held, heldout, unseen, xtest, ytest, testset, testloader]
validation: [val, valid, validation, dev, vali, vld, eval, xval, xvalid, yval, valset, valloader,
             validloader, oof]
metric: [loss, criterion, accuracy, acc, auc, score, error, metric, metrics, rmse, mse, mae, mape,
         rmsle, precision, recall, dice, iou, kappa, evaluate, pearsonr, spearmanr]
encoder: [label, le, ohe, onehot, encoder, enc, binarizer, lb]
fold: [fold, folds, kfold, cv]
lag: [lag, lags, lagged, rolling, ewm, sma, ema, rsi, macd]
